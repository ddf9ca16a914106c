"""Builds charity.sqlite from a fixed seed, and recomputes each case's rows from its gold query."""

import json
import random
import sqlite3
from datetime import date, timedelta
from pathlib import Path

SCHEMA = """
CREATE TABLE Gifts (GiftDate TEXT, Donor TEXT, Appeal TEXT, PayMethod TEXT, Office TEXT, Amount REAL);
CREATE TABLE Shifts (ShiftDate TEXT, Volunteer TEXT, Activity TEXT, Office TEXT, Hrs INTEGER);
CREATE TABLE Grants (Ref INTEGER, DecidedOn TEXT, Programme TEXT, Outcome TEXT, Requested REAL);
"""
PEOPLE = [f"{first} {last}" for first in ("Ines", "Kofi", "Lena", "Tariq") for last in ("Baird", "Costa", "Ng")]
OFFICES = ["Leeds", "Cardiff", "Dundee"]


def build(db: sqlite3.Connection) -> None:
    chance = random.Random(11)
    pick, between = chance.choice, chance.randint

    def add(table: str, *row: object) -> None:
        db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    def day() -> str:
        return str(date(2024, 1, 1) + timedelta(days=between(0, 895)))

    db.executescript(SCHEMA)
    for _ in range(300):
        appeal, method = pick(["Clean Water", "School Meals", "Flood Relief"]), pick(["DD", "CARD", "CHQ"])
        add("Gifts", day(), pick(PEOPLE), appeal, method, pick(OFFICES), between(500, 90000) / 100)
    for _ in range(200):
        add("Shifts", day(), pick(PEOPLE), pick(["Driving", "Sorting", "Mentoring"]), pick(OFFICES), between(1, 8))
    for ref in range(80):
        add("Grants", ref, day(), pick(["Youth", "Housing"]), pick(["approved", "declined"]), between(10, 900) * 50)
    db.commit()


if __name__ == "__main__":
    folder = Path(__file__).parent
    (folder / "charity.sqlite").unlink(missing_ok=True)
    database = sqlite3.connect(folder / "charity.sqlite")
    build(database)
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]
    for step in (step for case in cases for step in case["expect"]):
        step["rows"] = [row for row in database.execute(step["gold"]) if row != (None,)]
    lines = [json.dumps(case, ensure_ascii=False) + "\n" for case in cases]
    (folder / "cases.jsonl").write_text("".join(lines))
