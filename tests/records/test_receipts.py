from decimal import Decimal

from kb.audit.models import Event
from kb.planner.models import Receipt
from kb.planner.receipts import digest
from kb.records.verifying import verify
from tests.content import publish, submitted
from tests.records.conftest import asked, exported, page
from tests.review.console.pages import decide
from tests.shop import WARRANTY, publish_document, publish_sales


def test_a_receipt_has_the_words_revisions_approvers_sql_and_values(agent, ask, author, reviewer, auditor, settings):
    question = "What is the warranty on the TR-10?"
    decide(
        reviewer,
        submitted("qa", "warranty", by=author, joins=["desk"], questions=[question], answer=WARRANTY),
        "approve",
    )
    template = publish_sales(settings.KB_SQLITE_FOLDER)
    said = ask(question, pick=("qa", "warranty"))
    counted = ask("How many units did we ship to Victoria last month?", pick=("sql", "shipped"))
    publish("qa", "warranty", questions=[question], answer="One year.")

    for reply, row in zip((said, counted), exported(auditor, "receipts"), strict=True):
        assert reply == {"id": row["id"], "conversation": row["conversation"], **row["reply"]}
    first, second = exported(auditor, "receipts", "csv")
    names = ("asker", "question", "shown", "items", "approved_by")
    assert [first[name] for name in names] == ["asker", question, WARRANTY, "qa warranty, revision 1", "reviewer"]
    assert (second["sql"], second["rows"]) == (counted["parts"][0]["sql"], '[[["units"], [9]]]')
    assert all(value in second["values"] for value in ("VIC", "2026-02-01"))
    assert second["approved_by"] == "Reviewed elsewhere" and "NSW" in second["attributes"]
    shown = page(auditor, "receipt", said["id"]).text
    assert "&lt;b&gt;everything" in shown and "Approved by reviewer" in shown and "One year" not in shown
    shown = page(auditor, "receipt", counted["id"]).text
    assert all(words in shown for words in ("SUM(", "2026-02-01", "<td>9</td>", "Matches its hash"))

    publish("sql", "shipped", **template.content | {"groups": ["sales"]})
    refused = ask("How many TR-99 did we ship in January?", pick=("sql", "shipped"))
    assert refused["reason"] == "cannot_honour"
    assert [(row["hidden"], "reply" in row) for row in exported(auditor, "receipts")[1:]] == [(True, False)] * 2
    assert verify().receipts == 3


def test_the_hash_survives_the_databases_way_with_numbers(agent, asker):
    receipt = Receipt.objects.get(pk=asked(asker, "é 😀?").pk)
    receipt.reply["rows"] = [1e22, 1.5e-9, -0.0, 2.0, 10**30, Decimal("1.10"), Decimal("1E+3"), Decimal("-0.00")]
    receipt.save()
    assert digest(receipt) == digest(Receipt.objects.get())


def test_receipts_are_searched_and_restricted_ones_say_nothing(agent, asker, outsider, auditor, person):
    publish("agent", "vault", name="Vault", groups=["sales"])
    secret, care = publish_document("secret", "Use citric acid.", groups=["sales"]), publish_document("care", "Rinse.")
    hidden = [asked(asker, "Merger plans?", quoting=secret), asked(asker, "Merger date?", agent="vault")]
    cited, old = asked(asker, "Descale how?", quoting=care), asked(outsider, "100% sure?", days_ago=400)
    for filters, expected in [
        ({}, [old, *hidden, cited]),
        ({"q": "CITRIC descale"}, [cited]),
        ({"q": "%"}, [old]),
        ({"q": "merger"}, []),
        ({"q": "revision_id"}, []),
        ({"q": old.conversation_id}, [old]),
        ({"item": "care"}, [cited]),
        ({"item": "secret"}, []),
        ({"asker": "outsider"}, [old]),
        ({"agent": "desk", "outcome": "refused"}, [old]),
        ({"since": "0001-01-01", "until": old.asked_at.date()}, [old]),
    ]:
        assert [row["id"] for row in exported(auditor, "receipts", **filters)] == [str(each.pk) for each in expected]
    assert Event.objects.latest("number").details == {
        "what": "receipts",
        "format": "jsonl",
        "rows": 1,
        "filters": ["since", "until"],
    }
    assert exported(auditor, "receipts", "csv", item="care")[0]["approved_by"] == "Reviewed elsewhere"

    def all_seen_by(viewer):
        pages = [page(viewer, "receipts"), page(viewer, "holds"), page(viewer, "history", agent="desk")]
        pages += [page(viewer, "receipt", each.pk) for each in hidden]
        files = [exported(viewer, what, suffix) for what in ("receipts", "events") for suffix in ("csv", "jsonl")]
        files += [exported(viewer, "events", happening="answered"), exported(viewer, "history", agent="desk")]
        return (" ".join(each.text for each in pages) + str(files)).lower()

    seen, cleared = all_seen_by(auditor), all_seen_by(person("cleared", roles=["auditor"], groups=["sales"]))
    assert [(word in seen, word in cleared) for word in ("merger", "secret", "vault")] == [(False, True)] * 3
    for bad in ({"agent": "vault"}, {"since": "soon"}, {"q": "\0"}):
        assert page(auditor, "export-receipts", "csv", **bad).status_code == 400
        assert "Check the filters" in page(auditor, "receipts", **bad).text
    assert page(auditor, "export-receipts", "xml").status_code == 404

    asker.groups.clear()
    assert [bool(row["reply"]) for row in exported(asker, "mine")] == [False, False, True]
