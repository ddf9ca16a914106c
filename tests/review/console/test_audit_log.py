import pytest
from django.urls import reverse

from kb.audit.models import Happening
from kb.review.console.audit_log import DEEDS
from tests.content import draft, submitted
from tests.review.console.pages import QA, as_user, decide


def read(user, **filters):
    sentences = as_user(user).get(reverse("console:audit"), filters).context["sentences"]
    return [f"{each.actor} {each.before}{each.subject.name}{each.after}" for each in sentences]


def test_every_happening_has_a_sentence():
    assert set(DEEDS) == set(Happening)


def test_events_read_as_sentences_newest_first(author, reviewer, auditor):
    decide(reviewer, submitted("qa", "warranty", by=author, **QA), "approve")
    assert read(auditor, q="warranty") == [
        "reviewer published How long is the warranty?",
        "reviewer approved How long is the warranty?",
        "author submitted How long is the warranty? for review",
        "author saved a draft of How long is the warranty?",
    ]


def test_an_event_about_a_hidden_item_is_listed_without_its_name(author, auditor):
    draft("qa", "warranty", by=author, **QA, groups=["sales"])
    assert read(auditor, q="author") == [
        "author saved a draft of a restricted item",
        "The operator added the user author",
    ]


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({"happening": "user_added"}, 1),
        ({"happening": "approved"}, 0),
        ({"since": "0001-01-01", "until": "9999-12-31"}, 1),
        ({"until": "2001-01-01"}, 0),
        ({"since": "2999-01-01"}, 0),
        ({"since": "yesterday"}, 0),
    ],
)
def test_events_are_filtered(auditor, filters, count):
    assert len(read(auditor, **filters)) == count
