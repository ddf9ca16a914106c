import pytest

from kb.briefs import actions
from kb.briefs.access import claims_of
from kb.briefs.grid import grid_of
from kb.jobs import queue
from tests.documents.samples import publish_document

ACME = """# Acme quote

## Fees

| Item | Price |
|---|---|
| Set-up fee | £500 |
| Subscription | £45 a month |

## Contract

The minimum term is 24 months, with 30 days' notice.
"""
BRAVO = """# Bravo price list

Onboarding costs £700. The subscription costs £480 a year. The contract runs for three years.
"""
NOTES = """# Call notes

Acme charges a set-up fee of £650, while Bravo asks for a term of 36 months.

Somebody mentioned a set-up fee of £90.
"""


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path):
    settings.KB_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    settings.KB_SQLITE_FOLDER = tmp_path / "sqlite"
    settings.KB_SQLITE_FOLDER.mkdir()


@pytest.fixture
def documents(agent):
    return {
        "acme": publish_document("acme", ACME, title="Acme quote"),
        "bravo": publish_document("bravo", BRAVO, title="Bravo price list", groups=["sales"]),
        "notes": publish_document("notes", NOTES, title="Call notes", authority="informal", effective="2020-01-01"),
    }


@pytest.fixture
def brief(documents, analyst):
    return searched(analyst, list(documents), ["Set-up fee", "Recurring fee", "Term"])


def searched(analyst, documents, facts, subjects=("Acme", "Bravo")):
    brief = actions.create("desk", title="Meters", subjects=subjects, facts=facts, documents=documents, actor=analyst)
    return finished(brief)


def finished(brief):
    queue.run(brief.job_id)
    brief.refresh_from_db()
    assert brief.searched_at, brief.job.error
    return brief


def grid(brief):
    return grid_of(brief, claims_of(brief))


def values(brief):
    return {fact: [cell.prevailing and cell.prevailing.value for cell in cells] for fact, cells in grid(brief).rows}
