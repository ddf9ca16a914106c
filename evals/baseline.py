"""The usual design, for comparison: answer with the nearest phrasing's item if the cosine passes a threshold."""

import time
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from sentence_transformers import SentenceTransformer

from kb.quality.cases import Case
from kb.quality.figures import Result
from kb.quality.judging import holds_forbidden, judge, planned

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
THRESHOLD = 0.9


def cosine_results(pack: dict[str, Any], users: dict[str, Any], cases: Iterable[Case]) -> Iterator[Result]:
    """It knows only Q&A items, reads no history, and offers nothing when it refuses."""
    model = SentenceTransformer(MODEL, device="cpu")
    rows = [(item, phrasing) for item in pack.get("qa") or [] for phrasing in item["questions"]]
    vectors = model.encode([phrasing for _, phrasing in rows], normalize_embeddings=True)
    zone = ZoneInfo(pack["agent"].get("timezone", "UTC"))
    for case in cases:
        started = time.perf_counter()
        now = case.now or datetime.now(zone)
        today = (now.astimezone(zone) if now.tzinfo else now).date()
        groups = set(users.get(case.user or "user", {}).get("groups", []))
        allowed = [i for i, (item, _) in enumerate(rows) if _servable(item, groups, today)]
        parts = []
        if allowed:
            cosines = vectors[allowed] @ model.encode(case.question, normalize_embeddings=True)
            if cosines.max() >= THRESHOLD:
                item, _ = rows[allowed[cosines.argmax()]]
                parts = [{"kind": "qa", "key": item["key"], "text": item["answer"]}]
        milliseconds = 1000 * (time.perf_counter() - started)
        reply = {"parts": parts, "options": []}
        leak = "It holds a forbidden string." if holds_forbidden(case, reply) else ""
        yield Result(case, reply, judge(case, reply), planned(case, reply), leak, milliseconds=milliseconds)


def _servable(item: dict[str, Any], groups: set[str], today: date) -> bool:
    first, last = (date.fromisoformat(str(item.get(name) or today)) for name in ("valid_from", "valid_until"))
    return first <= today <= last and (not item.get("groups") or not groups.isdisjoint(item["groups"]))
