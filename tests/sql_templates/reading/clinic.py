"""An invented chain of veterinary clinics: a database, its semantic layer and its templates."""

import sqlite3
from contextlib import closing
from datetime import datetime

from kb.review import kinds
from tests.content import publish

NOW = datetime.fromisoformat("2026-12-10T09:00:00+11:00")
SCHEMA = """
CREATE TABLE vets (id INTEGER, name TEXT, salary REAL);
CREATE TABLE visits (
  id INTEGER, visited_on TEXT, clinic TEXT, species TEXT, vet_id INTEGER, status TEXT, fee REAL, minutes INTEGER,
  insurer TEXT
);
CREATE TABLE stock (clinic TEXT, medicine TEXT, on_hand INTEGER);
CREATE TABLE transfers (moved_on TEXT, from_clinic TEXT, to_clinic TEXT, boxes INTEGER);
INSERT INTO vets VALUES (1, 'Zoë Marchetti', 1), (2, 'May Okafor', 2), (3, 'Tom Lindqvist', 3);
INSERT INTO visits VALUES
  (1, '2026-11-03', 'Northgate', 'dog', 1, 'done', 80, 20, 'Petsure'),
  (2, '2026-11-20', 'Harbour', 'cat', 2, 'done', 120, 35, NULL),
  (3, '2026-10-09', 'Harbour', 'guinea pig', 3, 'cancelled', 0, 0, NULL),
  (4, '2025-03-04', 'Wollongong', 'rabbit', 1, 'done', 2400, 90, 'Petsure');
INSERT INTO stock VALUES ('Northgate', 'Meloxicam', 4), ('Harbour', 'VX-200', 40), ('Harbour', 'VX-300', 9);
INSERT INTO transfers VALUES ('2026-11-02', 'Northgate', 'Harbour', 3), ('2026-11-05', 'Harbour', 'Northgate', 5);
"""
CLINIC = {"synonyms": ["branch", "practice"], "values": {"Northgate": ["NG"]}}
TABLES = {
    "vets": {"columns": {"id": {}, "name": {"synonyms": ["vet", "veterinarian", "doctor"]}}},
    "visits": {
        "description": "One row for each booked visit, insured or private.",
        "row_filter": {"column": "clinic", "attribute": "clinics"},
        "columns": {
            "id": {"synonyms": ["visit", "appointment", "consultation"]},
            "visited_on": {},
            "clinic": CLINIC,
            "species": {"synonyms": ["animal", "kind of animal"], "values": {"dog": ["canine"]}},
            "vet_id": {},
            "status": {},
            "fee": {"description": "Fee charged in dollars", "synonyms": ["revenue", "income", "billings"]},
            "minutes": {"synonyms": ["duration", "length"]},
            "insurer": {},
        },
    },
    "stock": {"columns": {"clinic": CLINIC, "medicine": {"synonyms": ["drug"]}, "on_hand": {"synonyms": ["packs"]}}},
    "transfers": {"columns": {"moved_on": {}, "from_clinic": {}, "to_clinic": {}, "boxes": {}}},
}
WHEN = "visited_on >= :period_start AND visited_on < :period_end"
PERIOD = {"type": "period", "optional": True}


def value(column, optional=True):
    return {"type": "value", "column": column, "optional": optional}


TEMPLATES = {
    "takings": {
        "questions": ["What was revenue at Harbour last month?", "How many visits did we have by species in 2025?"],
        "sql": f"""SELECT clinic, species, strftime('%Y-%m', visited_on) AS month,
            COUNT(*) AS visits, SUM(fee) AS revenue
            FROM visits WHERE clinic IN (:clinic) AND species IN (:species) AND {WHEN}
            GROUP BY clinic, species, strftime('%Y-%m', visited_on)""",
        "parameters": {
            "clinic": value("visits.clinic"),
            "species": value("visits.species"),
            "period": {"type": "period"},
        },
        "droppable": ["clinic", "species", "month", "visits", "revenue"],
    },
    "cancellations": {
        "questions": ["How many visits were cancelled last month?", "Cancelled visits by clinic"],
        "sql": f"SELECT clinic, COUNT(*) AS visits FROM visits WHERE status = 'cancelled' AND {WHEN} GROUP BY clinic",
        "parameters": {"period": PERIOD},
        "droppable": ["clinic"],
    },
    "top-vets": {
        "questions": ["Who are our top vets?", "Top 2 vets by revenue at Northgate this year"],
        "sql": f"""SELECT v.name AS vet, SUM(fee) AS revenue FROM visits JOIN vets AS v ON v.id = vet_id
            WHERE clinic = :clinic AND {WHEN} GROUP BY v.name ORDER BY revenue DESC LIMIT :n""",
        "parameters": {
            "n": {"type": "integer", "default": 3, "min": 1, "max": 20},
            "clinic": value("visits.clinic"),
            "period": PERIOD,
        },
    },
    "visit-length": {
        "questions": ["What is the average visit length for Tom Lindqvist?"],
        "sql": f"""SELECT AVG(minutes) AS average_minutes FROM visits JOIN vets AS v ON v.id = vet_id
            WHERE v.name = :vet AND {WHEN}""",
        "parameters": {"vet": value("vets.name", optional=False), "period": PERIOD},
    },
    "costly-visits": {
        "questions": ["List the visits over $100"],
        "sql": f"SELECT id, visited_on, species, fee FROM visits WHERE fee > :amount AND {WHEN} ORDER BY fee DESC",
        "parameters": {"amount": {"type": "number", "min": 0}, "period": PERIOD},
    },
    "on-hand": {
        "questions": ["How many packs of Meloxicam are in stock?"],
        "sql": "SELECT clinic, SUM(on_hand) AS packs FROM stock WHERE medicine = :medicine GROUP BY clinic",
        "parameters": {"medicine": value("stock.medicine", optional=False)},
        "droppable": ["clinic"],
    },
    "moved": {
        "questions": ["How many boxes were moved from Northgate to Harbour?"],
        "sql": "SELECT SUM(boxes) AS boxes FROM transfers WHERE from_clinic = :origin AND to_clinic = :destination",
        "parameters": {"origin": value("transfers.from_clinic"), "destination": value("transfers.to_clinic")},
    },
}


def publish_clinic(folder):
    with closing(sqlite3.connect(folder / "clinic.sqlite")) as connection:
        connection.executescript(SCHEMA)
    publish(kinds.SOURCE, "clinic", engine="sqlite", location="clinic.sqlite", tables=TABLES)
    return {key: publish(kinds.TEMPLATE, key, source="clinic", **body) for key, body in TEMPLATES.items()}
