import pytest

from kb.curated_qa.kind import QAForm


@pytest.mark.parametrize(
    ("before", "sent", "stored"),
    [
        ("", "  One\r\nTwo ", "  One\nTwo "),
        ("One\nTwo", "One\r\nTwo", "One\nTwo"),
        ("One\r\nTwo", "One\r\nTwo", "One\r\nTwo"),
    ],
)
def test_a_browser_does_not_change_the_answer(author, before, sent, stored):
    form = QAForm({"questions": "A?\r\n\r\n B? ", "answer": sent}, actor=author, before={"answer": before})
    assert form.is_valid()
    assert (form.content()["answer"], form.content()["questions"]) == (stored, ["A?", "B?"])
