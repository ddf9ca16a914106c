import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from kb.review import kinds
from kb.review.models import Item, Revision, State
from tests.content import draft, publish, submitted
from tests.review.console.pages import QA, address, as_user

TYPED = {"questions": "How long is the warranty?", "answer": "Ten years."}


def create(user, kind="qa", **fields):
    return as_user(user).post(reverse("console:new", args=[kind]), fields)


def edit(user, revision, **fields):
    return as_user(user).post(address("edit", revision), {"seen_hash": revision.content_hash} | fields)


def test_every_kind_has_a_form_that_refuses_to_be_empty(person):
    writer = person("writer", roles=["author", "analyst", "admin"])
    for kind in kinds.every():
        assert "Save and submit" in as_user(writer).get(reverse("console:new", args=[kind.name])).text
        assert "Nothing was saved" in create(writer, kind.name, then="keep").text
    assert not Item.objects.exists()


@pytest.mark.parametrize(("then", "state"), [("keep", State.DRAFT), ("submit", State.SUBMITTED)])
def test_a_new_item_is_saved_with_the_agents_it_joins(agent, author, then, state):
    response = create(author, **TYPED, key="warranty", joins=["desk"], then=then)
    saved = Revision.objects.of("qa", "warranty").get()
    assert (saved.state, saved.content, saved.joins, saved.author) == (state, QA, ["desk"], author)
    assert response.url == address("revision", saved)


@pytest.mark.parametrize(
    ("title", "key"),
    [
        ("Où est le café?", "ou-est-le-cafe"),
        ("保証期間は？", "qa"),
        ("_x_", "x"),
        ("long " * 40, "-".join(["long"] * 10)),
    ],
)
def test_an_empty_key_is_made_from_the_title(author, title, key):
    for _ in range(2):
        create(author, questions=title, answer="Yes.")
    assert list(Item.objects.order_by("pk").values_list("key", flat=True)) == [key, f"{key}-2"]


@pytest.mark.parametrize(
    ("fields", "form", "field"),
    [
        ({"key": "no spaces"}, "place", "key"),
        ({"key": "taken"}, "place", "key"),
        ({"joins": ["nobody"]}, "place", "joins"),
        ({"questions": ""}, "form", "questions"),
        ({"questions": "x" * 1001}, "form", "questions"),
        ({"groups": ["board"]}, "form", "groups"),
    ],
)
def test_an_error_stands_beside_its_field_and_keeps_what_was_typed(agent, author, person, fields, form, field):
    person("director", groups=["board"])
    draft("qa", "taken", **QA)
    response = create(author, **TYPED | {"answer": "Typed with care."} | fields)
    assert list(response.context[form].errors) == [field]
    assert f'id="id_{field}_error"' in response.text
    assert "Typed with care." in response.text
    assert Revision.objects.of("qa").count() == 1


def test_refresh_neither_saves_nor_complains(author):
    for fields in (TYPED, {"answer": "Ten years."}):
        response = create(author, **fields, refresh="")
        assert "Ten years." in response.text
        assert "Nothing was saved" not in response.text
    assert not Item.objects.exists()


def test_editing_a_published_item_leaves_it_published(author):
    live = publish("qa", "warranty", **QA)
    edit(author, live, **TYPED | {"answer": "Nine years."})
    assert (live.item.live(), live.item.open().content["answer"]) == (live, "Nine years.")


@pytest.mark.parametrize("opened", [draft, submitted, publish])
def test_the_second_of_two_editors_overwrites_nothing_and_loses_nothing(author, opened):
    revision = opened("qa", "warranty", **QA)
    edit(author, revision, **TYPED | {"answer": "First editor."})
    response = edit(author, revision, **TYPED | {"answer": "Second editor."})
    assert "Second editor." in response.text
    assert 'role="alert">' in response.text
    assert revision.item.latest().content["answer"] == "First editor."


def test_a_reviewer_who_edits_cannot_approve(author, reviewer):
    revision = submitted("qa", "warranty", by=author, **QA)
    page = as_user(reviewer).get(edit(reviewer, revision, **TYPED, then="submit").url)
    assert "someone else must approve it" in page.text
    assert 'value="approve"' not in page.text


def test_an_admin_drafts_an_agent_with_its_bundle(admin):
    publish("qa", "warranty", **QA)
    create(admin, "agent", name="Sales desk", mode="verified_only", timezone="UTC", bundle_qa=["warranty"])
    assert Revision.objects.of("agent", "sales-desk").get().content["bundle"] == {"qa": ["warranty"]}


def test_a_document_is_uploaded_and_left_to_the_worker(author, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    file = SimpleUploadedFile("guide.md", b"# Guide\n\nTighten the bolts.")
    response = create(
        author, "document", title="Guide", file=file, authority="official", sensitivity="internal", then="submit"
    )
    assert "Waiting for the worker" in as_user(author).get(response.url).text
