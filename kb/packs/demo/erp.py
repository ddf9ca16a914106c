"""The demo company's database. Each day's rows follow from its date, so making it again only adds to the past."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

YEARS_KEPT = 3
PRICES = {"BC-100": 6_400, "BC-200": 11_900, "BC-300": 16_800, "HX-5": 1_750, "HX-10": 3_100}
DEALERS = {
    "NSW": ["Quillbay Solar", "Redgum Ridge Electrical", "Tinder Creek Power"],
    "VIC": ["Mallowfield Energy", "Pennywort Solar"],
    "QLD": ["Canefire Electrical", "Reefside Off-Grid"],
    "SA": ["Saltpan Renewables"],
    "WA": ["Far Jetty Solar"],
    "TAS": ["Coldharbour Power"],
}
WAREHOUSES = ["Ballarat", "Brisbane", "Perth"]
FAULTS = ["Cooling fan", "Communication", "Firmware", "Transport damage"]

SCHEMA = """
CREATE TABLE shipments (shipped_on DATE, product TEXT, state TEXT, dealer TEXT, units INTEGER, revenue INTEGER);
CREATE TABLE stock (warehouse TEXT, product TEXT, on_hand INTEGER);
CREATE TABLE quotes (state TEXT, amount INTEGER);
CREATE TABLE claims (lodged_on DATE, product TEXT, fault TEXT);
"""


def write(path: Path, today: date) -> None:
    """Replaces the file in one step, so that a query under way is not disturbed."""
    first = date(today.year - YEARS_KEPT, 1, 1)
    days = [first + timedelta(days=i) for i in range((today - first).days + 1)]
    dice = Random(f"balances {today}")
    stock = [(warehouse, product, dice.randint(8, 140)) for warehouse in WAREHOUSES for product in PRICES]
    quotes = [(state, dice.randint(90, 1_400) * 100) for state in DEALERS for _ in range(dice.randint(5, 14))]
    with TemporaryDirectory(dir=path.parent) as scratch:
        fresh = Path(scratch) / path.name
        with closing(sqlite3.connect(fresh)) as database, database:
            database.executescript(SCHEMA)
            database.executemany("INSERT INTO shipments VALUES (?, ?, ?, ?, ?, ?)", _shipments(days))
            database.executemany("INSERT INTO stock VALUES (?, ?, ?)", stock)
            database.executemany("INSERT INTO quotes VALUES (?, ?)", quotes)
            database.executemany("INSERT INTO claims VALUES (?, ?, ?)", _claims(days))
        fresh.replace(path)


def _shipments(days: list[date]) -> Iterator[tuple[str, str, str, str, int, int]]:
    for day in days:
        dice = Random(f"shipments {day}")
        for state, dealers in DEALERS.items():
            for product, price in PRICES.items():
                # Every product goes to every state on the first, so that no month's figure is ever empty.
                if day.day == 1 or dice.random() < 0.15 * len(dealers):
                    units = dice.randint(1, 9)
                    yield day.isoformat(), product, state, dice.choice(dealers), units, units * price


def _claims(days: list[date]) -> Iterator[tuple[str, str, str]]:
    for day in days:
        dice = Random(f"claims {day}")
        if dice.random() < 0.45:
            yield day.isoformat(), dice.choice(list(PRICES)), dice.choice(FAULTS)
