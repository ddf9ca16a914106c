"""Builds hotels.sqlite from a fixed seed, and recomputes each case's rows from its gold query."""

import json
import random
import sqlite3
from datetime import date, timedelta
from pathlib import Path

SCHEMA = """
CREATE TABLE hotel (id INTEGER PRIMARY KEY, hotel_nm TEXT, city TEXT, rgn TEXT);
CREATE TABLE guest (id INTEGER PRIMARY KEY, full_name TEXT, tier TEXT, email TEXT);
CREATE TABLE booking (id INTEGER PRIMARY KEY, hotel_id INT, guest_id INT, chk_in TEXT, nights INT,
    amt REAL, chnl TEXT, room_type TEXT, status TEXT);
CREATE TABLE review (id INTEGER PRIMARY KEY, hotel_id INT, posted_on TEXT, score INT);
CREATE TABLE work_order (id INTEGER PRIMARY KEY, hotel_id INT, opened_on TEXT, trade TEXT,
    cost REAL, state TEXT);
"""
HOTELS = [
    ("Harbour View", "Bergen", "North"),
    ("The Old Mill", "Leeds", "North"),
    ("Casa Azul", "Málaga", "South"),
    ("Palm Court", "Naples", "South"),
    ("Grand Central", "Vienna", "East"),
    ("Riverside Inn", "Kraków", "East"),
    ("Cliff House", "Galway", "West"),
    ("Maison Verte", "Nantes", "West"),
]
FIRST = ["Amara", "Björn", "Chen", "Dalia", "Emeka", "Farah"]
LAST = ["Okafor", "Lindqvist", "Moreau", "Patel", "Novak"]


def build(db: sqlite3.Connection) -> None:
    chance = random.Random(7)
    pick, between = chance.choice, chance.randint

    def day() -> str:
        return str(date(2024, 1, 1) + timedelta(days=between(0, 895)))

    def add(table: str, *row: object) -> None:
        db.execute(f"INSERT INTO {table} VALUES (NULL{', ?' * len(row)})", row)

    db.executescript(SCHEMA)
    for hotel in HOTELS:
        add("hotel", *hotel)
    for first in FIRST:
        for last in LAST:
            tier = pick(["Gold", "Silver", "Bronze"])
            add("guest", f"{first} {last}", tier, f"{first}.{last}@example.com".lower())
    for _ in range(800):
        nights = between(1, 9)
        amount = nights * between(7000, 26000) / 100
        channel = pick(["WEB", "OTA", "TEL", "CORP"])
        room = pick(["Single", "Double", "Suite", "Family"])
        status = pick(["stayed"] * 5 + ["cancelled"])
        add("booking", between(1, 8), between(1, 30), day(), nights, amount, channel, room, status)
    for _ in range(250):
        add("review", between(1, 8), day(), between(3, 10))
    for _ in range(160):
        trade = pick(["Plumbing", "Electrical", "Heating", "Painting"])
        state = pick(["open", "done", "done"])
        add("work_order", between(1, 8), day(), trade, between(4000, 190000) / 100, state)
    db.commit()


if __name__ == "__main__":
    folder = Path(__file__).parent
    (folder / "hotels.sqlite").unlink(missing_ok=True)
    database = sqlite3.connect(folder / "hotels.sqlite")
    build(database)
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()]
    for step in (step for case in cases for step in case["expect"]):
        step["rows"] = [row for row in database.execute(step["gold"]) if row != (None,)]
    lines = [json.dumps(case, ensure_ascii=False) + "\n" for case in cases]
    (folder / "cases.jsonl").write_text("".join(lines))
