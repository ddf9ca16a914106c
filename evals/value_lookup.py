"""Times a whole answer against a column of 100 values, and one of 100,000.

    python -m evals.value_lookup

Each size is a pack of one template in one new data folder. Both are asked in turn, through `kb ask --jsonl`.
"""

import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import yaml

KB = str(Path(sys.executable).with_name("kb"))
SIZES = (100, 100_000)
ROUNDS = 40
SYLLABLES = [consonant + vowel for consonant in "bdgklmnrstvz" for vowel in "aeiou"]


def names(count: int) -> list[str]:
    """They all start with one letter and have one length, which is the hardest case for finding a slip."""
    chance = random.Random(0)
    found: dict[str, None] = {}
    while len(found) < count:
        first, last = ("".join(chance.choices(SYLLABLES, k=3)) for _ in range(2))
        found[f"K{first} {last.title()}"] = None
    return list(found)


def write_pack(folder: Path, size: int) -> None:
    folder.mkdir()
    with closing(sqlite3.connect(folder / "orders.sqlite")) as db:
        db.executescript("CREATE TABLE orders (customer TEXT, units INT); CREATE INDEX names ON orders (customer)")
        db.executemany("INSERT INTO orders VALUES (?, 1)", [(name,) for name in names(size)])
        db.commit()
    key = f"size-{size}"
    tables: dict[str, object] = {"orders": {"columns": {"customer": {}, "units": {}}}}
    template = {
        "key": key,
        "source": key,
        "questions": [f"How many units did {names(1)[0]} order?"],
        "sql": "SELECT SUM(units) AS units FROM orders WHERE customer = :customer",
        "parameters": {"customer": {"type": "value", "column": "orders.customer"}},
    }
    source = {"key": key, "url": "sqlite:///orders.sqlite", "tables": tables}
    pack = {"format": 1, "agent": {"slug": key, "name": key}, "sources": [source], "templates": [template]}
    (folder / "pack.yaml").write_text(yaml.safe_dump(pack))


def milliseconds(asker: "subprocess.Popen[str]", name: str) -> float:
    assert asker.stdin is not None
    assert asker.stdout is not None
    start = time.perf_counter()
    print(json.dumps({"user": "user", "question": f"How many units did {name} order?"}), file=asker.stdin, flush=True)
    reply = json.loads(asker.stdout.readline())
    if reply["outcome"] != "answered":
        sys.exit(f"{name} was not found: {reply['message']}")
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        Path(folder).chmod(0o755)  # the database may run as another account
        os.environ["KB_HOME"] = f"{folder}/home"
        stack.callback(subprocess.run, [KB, "down"], stdout=sys.stderr)
        subprocess.run([KB, "user", "add", "user"], check=True, stdout=sys.stderr)
        askers = []
        for size in SIZES:
            write_pack(Path(folder, str(size)), size)
            subprocess.run([KB, "pack", "import", f"{folder}/{size}", "--publish"], check=True, stdout=sys.stderr)
            command = [KB, "ask", "--agent", f"size-{size}", "--jsonl"]
            pipe = subprocess.PIPE
            askers.append(stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)))
        exact = names(ROUNDS)
        for kind, asked in {"exact": exact, "typo": [name[:3] + name[4:] for name in exact]}.items():
            rounds = [[milliseconds(asker, name) for asker in askers] for name in asked]
            few, many = map(median, zip(*rounds, strict=True))
            print(f"{kind}: {few:.0f} ms at 100, {many:.0f} ms at 100,000, ratio {many / few:.2f}")


if __name__ == "__main__":
    main()
