"""The demo's items, written and approved by its own users through the real actions."""

import shutil
import sys
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from dateutil.relativedelta import relativedelta
from django.conf import settings
from django.utils import timezone

from kb.accounts.models import User
from kb.curated_qa.content import QAContent
from kb.packs import yaml_text
from kb.packs.copies import Copies
from kb.packs.demo import brief, erp
from kb.packs.demo.memory import Memory
from kb.packs.reading import MANIFEST, SECTIONS, Entry, read_pack
from kb.review import drafting, kinds, publishing
from kb.review.agents import AgentSettings
from kb.review.content import Content
from kb.review.models import Item, Revision
from kb.sql_templates.layer import SourceContent

DESKS = ("sales", "support")
AGENTS = (*DESKS, brief.AGENT)
WRITERS = {kinds.SOURCE: "analyst", kinds.TEMPLATE: "analyst", kinds.AGENT: "admin"}
# Besides these, the support desk has the sales desk's documents and every answer that rests on one.
SHARED_WITH_SUPPORT = {"erp", "stock-on-hand", "warranty-claims"}

NEW_ITEMS = {
    "noise": {
        "questions": ["How loud is the battery cabinet?", "How much noise do the batteries make?"],
        "answer": "A BC cabinet is no louder than 32 dB at one metre.",
        "evidence": {"document": "battery-datasheet", "quote": "The cooling fan is no louder than 32 dB at one metre"},
    },
    "other-batteries": {
        "questions": ["Do the inverters work with other makers' batteries?", "Can I use a third-party battery?"],
        "answer": "No. HX inverters work only with BC series batteries.",
        "evidence": {"document": "inverter-datasheet", "quote": "Batteries from other makers are not supported"},
    },
}
NEW_LEAD_TIME = "Orders arrive within 7 business days in capital cities, and within 12 business days elsewhere."


def load(cast: dict[str, User], today: date, memory: Memory, copies: Copies) -> None:
    """Does nothing where any of it is there already, whoever put it there."""
    if memory.database and Item.objects.filter(kind=kinds.AGENT, key__in=AGENTS).exists():
        return
    entries = _entries(today, copies)
    keys = [*((entry.kind, entry.key) for entry in entries), *((kinds.QA, key) for key in NEW_ITEMS)]
    if taken := next(filter(None, (Item.objects.filter(kind=kind, key=key).first() for kind, key in keys)), None):
        print(f"The demo's content was left out, because it would replace your {taken}.", file=sys.stderr)
        copies.discard()
        return
    for entry in entries:
        with entry.blamed():
            revision = _submit(entry.kind, entry.key, entry.content, cast[WRITERS.get(entry.kind, "author")])
            publishing.approve(revision, actor=cast["reviewer"], seen_hash=revision.content_hash)
        if isinstance(entry.content, SourceContent):
            memory.database, memory.current_on = entry.content.location, today
    _fill_queue(cast["author"])
    brief.ask_for(cast["analyst"])


@cache
def keys() -> frozenset[tuple[str, str]]:
    """The kind and key of each item that `load` writes."""
    found = {(kinds.AGENT, slug) for slug in AGENTS} | {(kinds.QA, key) for key in NEW_ITEMS}
    for slug in AGENTS:
        manifest = yaml_text.parse(_manifest(slug, timezone.localdate()), MANIFEST).data
        found |= {(kind, item["key"]) for kind, name in SECTIONS.items() for item in manifest.get(name, [])}
    return frozenset(found)


def refresh_database(today: date, memory: Memory) -> None:
    file = Path(settings.KB_SQLITE_FOLDER) / memory.database
    if memory.database and (memory.current_on != today or not file.exists()):
        erp.write(file, today)
        memory.current_on = today


def _entries(today: date, copies: Copies) -> list[Entry]:
    with TemporaryDirectory() as scratch:
        sales, support, purchasing = (read_pack(_staged(slug, Path(scratch), today), copies) for slug in AGENTS)
    desk = support.agent.content.stored()
    for entry in sales.items:
        cited = isinstance(entry.content, QAContent) and entry.content.evidence
        if cited or entry.kind == kinds.DOCUMENT or entry.key in SHARED_WITH_SUPPORT:
            desk["bundle"].setdefault(entry.kind, []).append(entry.key)
    agents = [sales.agent, replace(support.agent, content=AgentSettings.parse(desk)), purchasing.agent]
    return [*sales.items, *support.items, *purchasing.items, *agents]


def _staged(slug: str, scratch: Path, today: date) -> Path:
    """A copy of the pack with its dates filled in and its database made."""
    source, folder = Path(__file__).parent / slug, scratch / slug
    shutil.copytree(source / "docs", folder / "docs")
    manifest = _manifest(slug, today)
    (folder / MANIFEST).write_text(manifest, encoding="utf-8")
    if "erp.sqlite" in manifest:
        erp.write(folder / "erp.sqlite", today)
    return folder


def _manifest(slug: str, today: date) -> str:
    return Template((Path(__file__).parent / slug / MANIFEST).read_text(encoding="utf-8")).substitute(_dates(today))


def _dates(today: date) -> dict[str, str]:
    month = today.replace(day=1)
    day = timedelta(days=1)
    days = {
        "trade_in_ended": month - relativedelta(months=1) - day,
        "offer_starts": month - relativedelta(months=1),
        "offer_ends": month + relativedelta(months=3) - day,
        "price_ends": month + relativedelta(months=6) - day,
        "next_price_starts": month + relativedelta(months=6),
    }
    in_words = {f"{name}_in_words": f"{when.day} {when:%B %Y}" for name, when in days.items()}
    return {name: when.isoformat() for name, when in days.items()} | in_words


def _fill_queue(author: User) -> None:
    for key, fields in NEW_ITEMS.items():
        _submit(kinds.QA, key, QAContent.parse(fields), author, joins=DESKS)
    published = Revision.objects.of(kinds.QA, "lead-time").live().get()
    quicker = QAContent.parse(published.content | {"answer": NEW_LEAD_TIME})
    draft = drafting.edit(published, quicker, actor=author, seen_hash=published.content_hash)
    drafting.submit(draft, actor=author, seen_hash=draft.content_hash, inline=True)


def _submit(kind: str, key: str, content: Content, writer: User, joins: tuple[str, ...] = ()) -> Revision:
    draft = drafting.create(kind, key, content, actor=writer, joins=joins)
    return drafting.submit(draft, actor=writer, seen_hash=draft.content_hash, inline=True)
