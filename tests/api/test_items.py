import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from kb.audit.models import Event, Happening
from kb.jobs.queue import no_progress
from kb.review import drafting
from kb.review.models import Item
from tests.api.calling import Api, fault, named
from tests.content import draft, publish
from tests.shop import publish_document, publish_sales

HOURS = {"questions": ["When are you open?"], "answer": " Nine to five.\r\n"}
FIRST, SECOND = (f"items/qa/hours/revisions/{number}" for number in (1, 2))


def content_of(kind, key):
    return Item.objects.get(kind=kind, key=key).latest().content


def test_item_goes_from_draft_to_retirement(agent, person, reviewer):
    writer, judge = Api(person("writer", roles=["author", "reviewer"])), Api(reviewer)
    new = {"kind": "qa", "key": "hours", "content": HOURS, "joins": ["desk"]}
    assert fault(judge.post("items", new, 403))[0] == "forbidden"
    seen = {"seen_hash": writer.post("items", new, 201)["content_hash"]}
    assert fault(writer.post("items", new, 400)) == ("invalid", "key")
    assert writer.post(f"{FIRST}/submit", seen)["status"] == "submitted"
    assert "someone else" in writer.post(f"{FIRST}/approve", seen, 403)["error"]["message"]
    writer.put(f"{FIRST}/assignee", seen | {"assignee": "reviewer"}, 204)
    judge.post(f"{FIRST}/comments", {"text": "Weekdays too?"}, 201)
    assert named(writer.get(f"{FIRST}/comments"), "text") == ["Weekdays too?"]
    assert named(judge.get("review/queue?assignee=reviewer&agent=desk"), "comments") == [1]
    assert judge.get(f"{FIRST}/preview") == {"needed": False, "state": "missing", "broken_cases": 0}
    assert judge.post(f"{FIRST}/preview", None, 202)["state"] == "running"
    assert fault(judge.post(f"{FIRST}/approve", {"seen_hash": "0"}, 409))[0] == "stale"
    assert judge.post(f"{FIRST}/approve", seen)["status"] == "published"
    read = judge.get(FIRST)
    assert (read["content"], [each["by"] for each in read["approvals"]]) == (HOURS, ["reviewer"])
    assert named(judge.get("items?agent=desk&status=published&q=nine")) == ["hours"]

    seen = {"seen_hash": writer.edit(FIRST, answer="Ten to six.")["content_hash"]}
    writer.post(f"{SECOND}/submit", seen)
    assert judge.get("items/qa/hours")["statuses"] == ["published", "submitted"]
    changed = [fact for fact in judge.get(f"{SECOND}/comparison")["facts"] if fact["published"] is not None]
    assert changed == [{"label": "Answer", "text": "Ten to six.", "published": HOURS["answer"]}]
    for moment in ("2999-01-01T09:00:00", "9999-12-31T23:00:00-10:00", 4102444800):
        assert fault(judge.post(f"{SECOND}/approve", seen | {"publish_at": moment}, 400))[1] == "publish_at"
    assert judge.post(f"{SECOND}/approve", seen | {"publish_at": "2999-01-01T09:00:00+11:00"})["status"] == "scheduled"
    assert judge.get(SECOND)["publish_at"] == "2998-12-31T22:00:00Z"
    judge.post(f"{SECOND}/unschedule")

    taught = judge.post(f"{FIRST}/teach", {"seen_hash": read["content_hash"], "value": ["Are you hiring?"]})
    writer.post("items/qa/hours/revisions/3/reject", {"seen_hash": taught["content_hash"], "reason": "No need."})
    fourth = writer.edit(FIRST, answer="Never.")
    writer.post("items/qa/hours/revisions/4/withdraw", {"seen_hash": fourth["content_hash"]})
    assert judge.post(f"{FIRST}/retire", {"reason": "Closed."})["status"] == "retired"
    assert judge.post(f"{FIRST}/restore", {"reason": "Open again."})["status"] == "published"
    assert named(judge.get("items/qa/hours/revisions"), "status") == ["withdrawn", "rejected", "replaced", "published"]


def test_hidden_item_is_one_that_does_not_exist(agent, person):
    api = Api(person("stranger", roles=["author", "reviewer"]))
    paths = ["items/qa/hours", "items/qa/hours/revisions", FIRST, f"{FIRST}/comparison", f"{FIRST}/comments"]
    absent = [api.get(path, 404) for path in paths]
    hidden = draft("qa", "hours", **HOURS, groups=["sales"])
    assert [api.get(path, 404) for path in paths] == absent
    api.post(f"{FIRST}/submit", {"seen_hash": hidden.content_hash}, 404)
    assert named(api.get("items")) == ["desk"]
    assert Event.objects.filter(happening=Happening.DENIED).count() == len(paths) + 1


@pytest.fixture
def stranger(agent, person, settings):
    """Has every writing role, and may not read the document `memo`, the source `vault` or the item `margin`."""
    publish_document("memo", "The margin is 41 percent.", groups=["sales"])
    publish("qa", "margin", questions=["What is our margin?"], answer="41 percent.", groups=["sales"])
    publish("qa", "hours", **HOURS, evidence={"document": "memo", "quote": "41 percent"})
    publish_sales(settings.KB_SQLITE_FOLDER)
    publish("source", "vault", **content_of("source", "shop"), groups=["sales"])
    draft("sql", "total", source="vault", questions=["How many?"], sql="SELECT SUM(units) AS secret FROM shipments")
    steps = [{"kind": "qa", "key": "margin"}, {"kind": "qa", "key": "hours"}]
    draft("workflow", "tour", questions=["Give me the tour"], steps=steps)
    return Api(person("stranger", roles=["author", "analyst", "admin"]))


def test_what_content_says_of_hidden_items_is_kept_but_cannot_be_read_or_guessed(stranger):
    total, tour = "items/sql/total/revisions/1", "items/workflow/tour/revisions/1"
    desk = f"items/agent/desk/revisions/{stranger.get('items/agent/desk')['newest']}"
    said = str([stranger.get(path + more) for path in (FIRST, total, tour, desk) for more in ("", "/comparison")])
    assert not [word for word in ("memo", "41 percent", "vault", "secret", "margin") if word in said]

    guesses = [stranger.edit(FIRST, 400, evidence={"document": "memo", "quote": q}) for q in ("41 percent", "7")]
    assert guesses[0] == guesses[1]
    assert stranger.edit(FIRST, answer="Ten to six.")["number"] == 2
    assert content_of("qa", "hours")["evidence"] == {"document": "memo", "quote": "41 percent"}

    assert fault(stranger.edit(total, 400, source="shop")) == ("invalid", "content.source")
    assert "vault" not in str(stranger.edit(total, 400, sql="SELECT 1"))
    assert "secret" not in str(stranger.edit(total, 400, description={"restricted": "sql"}))
    stranger.edit(total, questions=["How many in all?"])
    assert "secret" in content_of("sql", "total")["sql"]

    stranger.edit(tour, steps=stranger.get(tour)["content"]["steps"][::-1])
    assert [step["key"] for step in content_of("workflow", "tour")["steps"]] == ["hours", "margin"]

    assert stranger.get(desk)["hidden_in_bundle"] == 3
    refusals = [stranger.edit(desk, 400, bundle={"qa": [key]})["error"]["message"] for key in ("margin", "nobody")]
    assert refusals[0].replace("margin", "nobody") == refusals[1]
    stranger.edit(desk, bundle={"qa": ["hours"]})
    assert content_of("agent", "desk")["bundle"] == {
        "qa": ["hours", "margin"],
        "document": ["memo"],
        "source": ["vault"],
    }

    assert named(stranger.get("sources")) == ["shop"]
    stranger.get("sources/vault/sync", 404)
    stranger.get("sources/vault/revisions/1/tables", 404)
    stranger.get("documents/memo/revisions/1/file", 404)
    assert stranger.get("sources/shop/revisions/1/tables")["results"][0]["columns"].keys() >= {"state", "units"}
    assert stranger.post("sources/shop/sync", None, 202)["job"]["state"] == "waiting"


def test_document_is_uploaded_read_held_and_deleted(agent, author, reviewer, auditor, asker):
    writer, judge, keeper = Api(author), Api(reviewer), Api(auditor)
    secret = publish_document("memo", "The margin is 41 percent.", groups=["board"])

    def upload(*files, **fields):
        sent = [SimpleUploadedFile(name, b"Oil the chain weekly.") for name in files]
        return writer.client.post("/api/v1/documents", {"files": sent, **fields}).json()

    assert [fault(each)[1] for each in (upload(), upload("a.md", joins="x"), upload("a.md", group="x"))] == [
        "files",
        "joins",
        "group",
    ]
    good, bad = upload("care.md", "virus.exe", joins="desk")["files"]
    assert (good["error"], good["revision"]["status"], bad["revision"], bool(bad["error"])) == (
        None,
        "submitted",
        None,
        True,
    )
    care, revision = "items/document/care/revisions/1", Item.objects.get(key="care").latest()
    assert judge.get(care)["indexing"]["state"] == "waiting"
    assert fault(writer.edit(care, 400, file=secret.content["file"])) == ("invalid", "content.file")
    drafting.index(revision.pk, no_progress)
    cited = f"/api/v1/agents/desk/cited/{revision.pk}/file"
    assert Api(asker).client.get(cited).status_code == 404
    judge.post(f"{care}/approve", {"seen_hash": good["revision"]["content_hash"]})
    for download in (Api(asker).client.get(cited), judge.client.get("/api/v1/documents/care/revisions/1/file")):
        assert download.getvalue() == b"Oil the chain weekly."
    keeper.post(f"{care}/hold", {"reason": "A dispute."}, 204)
    assert "on hold" in judge.post(f"{care}/delete", {"reason": "Old."}, 403)["error"]["message"]
    keeper.post(f"{care}/release", {"reason": "Settled."}, 204)
    judge.post(f"{care}/delete", {"reason": "Old."})
    assert named(judge.get("documents?status=deleted")) == ["care"]
    judge.get("documents/care/revisions/1/file", 404)
    assert "Oil" not in str(judge.get(f"{care}/comparison"))
