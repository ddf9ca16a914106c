"""What is done through one web process holds in the other from the very next request."""

from evals.faults import shop
from evals.faults.checks import Report
from evals.faults.cluster import Cluster, wait_for
from evals.faults.traffic import People, path_of

QUESTION, ANSWER = "When does the shop open on Sundays?", "At ten."
LOST = "Where is lost property kept?"
FILE = b"# Lost property\n\nLost property is kept in the blue cabinet behind the front desk.\n"


def prove(cluster: Cluster, people: People, one: str, other: str, report: Report) -> None:
    def kinds(server: str, question: str) -> list[str]:
        return [part["kind"] for part in people.ask(server, question).must()["parts"]]

    def retire(server: str, path: str) -> None:
        people.call(server, "reviewer", f"{path}/retire", json={"reason": "It is out of date."}).must()

    got = [kinds(server, question) == [kind] for server in (one, other) for kind, question in shop.KNOWN.items()]
    report.check("Both serve each layer of a pack that a third machine imported", all(got), f"{sum(got)} of {len(got)}")

    # Asked first, so that whatever the other keeps in memory is there to go stale.
    before = kinds(other, QUESTION)
    people.publish(one, one, "sundays", QUESTION, ANSWER)
    report.check("An answer published on one is served by the other", (before, kinds(other, QUESTION)) == ([], ["qa"]))
    retire(one, "items/qa/sundays/revisions/1")
    report.check("Retired on one, it stops on the other", not kinds(other, QUESTION))
    people.published.pop(QUESTION, None)

    before, revision = kinds(one, LOST), people.upload(one, "lost-property", FILE)
    wait_for("the file to be read", lambda: people.call(other, "author", path_of(revision)).must()["indexed"])
    file = people.call(other, "author", f"documents/{revision['key']}/revisions/1/file")
    report.check("A file uploaded through one is read by a worker, and downloaded from the other", file.body == FILE)
    people.approve(other, revision).must()
    report.check("Published on the other, it is cited by the first", (before, kinds(one, LOST)) == ([], ["documents"]))
    retire(other, path_of(revision))
    report.check("Retired on the other, it stops on the first", not kinds(one, LOST))
    report.check("No machine keeps an upload", not any(path.is_file() for path in cluster.root.glob("*/files/**/*")))
