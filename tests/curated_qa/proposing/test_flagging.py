from django.urls import reverse

from kb.review import kinds
from tests.content import publish, submitted
from tests.curated_qa.proposing.test_runs import document, own_files  # noqa: F401


def test_the_reviewer_sees_the_flag_in_the_queue_and_on_the_revision(client, document, author, reviewer):  # noqa: F811
    fields = {"questions": ["Warranty?"], "evidence": {"document": "kettle", "quote": "It lasts 24 months."}}
    submitted(kinds.QA, "right", by=author, answer="24 months.", **fields)
    wrong = submitted(kinds.QA, "wrong", by=author, answer="48 months.", **fields)
    reviewer.groups.set(author.groups.all())
    client.force_login(reviewer)
    listed = client.get(reverse("console:queue"))
    assert [entry.revision for entry in listed.context["entries"] if entry.needs_a_look] == [wrong]
    assert "A number that its passage lacks" in listed.text
    for page in (reverse("desk:card", args=[wrong.pk]), reverse("console:revision", args=["qa", "wrong", 1])):
        assert "<mark>48</mark>" in client.get(page).text, page


def test_a_writer_who_may_not_read_the_passage_cannot_test_its_numbers(document, person):  # noqa: F811
    fields = {"questions": ["Warranty?"], "evidence": {"document": "kettle", "quote": "It lasts 24 months."}}
    publish(kinds.QA, "warranty", answer="Two years.", **fields)
    guess = submitted(kinds.QA, "warranty", by=person("other", roles=["author"]), answer="24 months.", **fields)
    guess.refresh_from_db()
    assert guess.flags == ["number"]
