"""An invented shop: a pack with all three layers, its people, questions for it, and long files to read."""

import json
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from random import Random

import yaml

from evals.faults.cluster import Cluster

ASKERS = [f"asker{number}" for number in range(20)]
PRODUCTS = ["kettle", "toaster", "blender", "juicer", "grill", "mixer", "fryer", "steamer"]
COUNTRIES = {"NO": "Norway", "SE": "Sweden", "DK": "Denmark", "FI": "Finland"}
PARTS = ["hinge", "valve", "bracket", "gasket", "spindle", "relay", "nozzle", "bearing", "latch", "filter"]
SOLD = (
    "SELECT SUM(units) AS units FROM orders WHERE country IN (:country) AND day >= :period_start AND day < :period_end"
)
# One for each layer, by the kind of part that answers it.
KNOWN = {
    "qa": "How long is the warranty on the kettle?",
    "sql": "How many units did we sell in Norway in March 2025?",
    "documents": "Where are spare parts for the toaster kept?",
}
ADD_PEOPLE = """
import json
from kb.accounts.actions import add_user, issue_token
from kb.accounts.models import User
operator = User.objects.operator()
users = [add_user(name, actor=operator, roles=[name] if name in ("author", "reviewer") else []) for name in {names!r}]
print(json.dumps({{user.username: issue_token(user, actor=operator) for user in users}}))
"""


def set_up(cluster: Cluster) -> dict[str, str]:
    """From a machine that then takes no further part. Returns each person's token."""
    cluster.run("setup", "pack", "import", _pack(cluster.root / "pack"), "--publish")
    code = ADD_PEOPLE.format(names=["author", "reviewer", *ASKERS])
    return dict(json.loads(cluster.run("setup", "shell", "--verbosity=0", "--command", code)))


def question(dice: Random) -> str:
    """Mostly not a stored phrasing, so that the models run."""
    product, country = dice.choice(PRODUCTS), dice.choice(list(COUNTRIES.values()))
    month = f"{date(2025, dice.randint(1, 12), 1):%B %Y}"
    return dice.choice(
        [
            f"How long is the warranty on the {product}?",
            f"How long does the {product} warranty last?",
            f"How many units did we sell in {country} in {month}?",
            f"How many units were sold in {country} in {month}?",
            f"Where are spare parts for the {product} kept?",
            f"How often should the {product} be cleaned?",
            f"Can I rent a {product} for {dice.randint(2, 400)} days?",
        ]
    )


def long_file(seed: int, sections: int) -> bytes:
    """Markdown, in which each section is one passage."""
    dice = Random(seed)

    def sentence() -> str:
        first, second = dice.sample(PARTS, 2)
        return f"Inspect the {first} every {dice.randint(2, 90)} days, and replace the {second} if it shows any wear."

    return "".join(f"# Step {n}\n\n{' '.join(sentence() for _ in range(5))}\n\n" for n in range(sections)).encode()


def _pack(folder: Path) -> Path:
    folder.mkdir()
    with closing(sqlite3.connect(folder / "erp.sqlite")) as database, database:
        database.execute("CREATE TABLE orders (country TEXT, units INTEGER, day DATE)")
        days = [(date(2025, 1, 1) + timedelta(number)).isoformat() for number in range(365)]
        rows = [(country, Random(country + day).randint(1, 9), day) for country in COUNTRIES for day in days]
        database.executemany("INSERT INTO orders VALUES (?, ?, ?)", rows)
    for n, product in enumerate(PRODUCTS):
        (folder / f"{product}.md").write_text(
            f"# The {product}\n\n## Spare parts\n\nSpare parts for the {product} are kept in aisle {n + 3}.\n\n"
            f"## Cleaning\n\nThe {product} should be cleaned every {n + 2} weeks, with warm water and a soft cloth.\n"
        )
    columns = {"country": {"values": {code: [name] for code, name in COUNTRIES.items()}}, "units": {}, "day": {}}
    template = {
        "key": "sold",
        "source": "erp",
        "questions": ["How many units did we sell in Norway last month?"],
        "sql": SOLD,
        "parameters": {"country": {"type": "value", "column": "orders.country"}, "period": {"type": "period"}},
    }
    pack = {
        "format": 1,
        "agent": {"slug": "shop", "name": "Shop desk", "mode": "grounded"},
        "qa": [
            {"key": name, "questions": [f"How long is the warranty on the {name}?"], "answer": f"{n + 12} months."}
            for n, name in enumerate(PRODUCTS)
        ],
        "documents": [{"key": name, "file": f"{name}.md", "title": f"Care of the {name}"} for name in PRODUCTS],
        "sources": [{"key": "erp", "url": "sqlite:///erp.sqlite", "tables": {"orders": {"columns": columns}}}],
        "templates": [template],
    }
    (folder / "pack.yaml").write_text(yaml.safe_dump(pack, sort_keys=False))
    return folder
