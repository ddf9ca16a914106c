"""Fills the data folder that KB_HOME names: `python -m evals.speed.loading ITEMS PASSAGES`, or 0 0 for the sets."""

import json
import sys

from evals.speed.homes import AGENTS, READERS, SETS
from kb.cli import kb
from kb.cli.startup import start


def load_sets() -> None:
    regions = json.loads((SETS / AGENTS["sql"] / "users.json").read_text())["user"]["attributes"]["regions"]
    attributes = [f"--attribute=regions={region}" for region in regions]
    for name in READERS:
        kb.main(["user", "add", name, f"--group={name}", *attributes], standalone_mode=False)
    for name in AGENTS.values():
        kb.main(["pack", "import", str(SETS / name), "--publish"], standalone_mode=False)


def main(items: int, passages: int) -> None:
    start()
    from django.db import connection

    from evals.speed import synthetic

    if items or passages:
        synthetic.add_items(items)
        synthetic.add_passages(passages)
    else:
        load_sets()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
