"""Pairs from the chat model. Each is kept only if its quote is in the passage that it names."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from kb.curated_qa.proposing.pairs import Pair, standing_alone
from kb.documents.blocks import Layout, tidy
from kb.documents.chunking import Cut, cut
from kb.documents.instructions import is_aimed_at_a_model
from kb.jobs.queue import Progress
from kb.language import chat

PROMPT = "pairs.v1"
LONGEST_REQUEST = 6000  # characters of passages
MOST_REQUESTS = 20


class Written(BaseModel):
    model_config = ConfigDict(extra="forbid")

    passage: int
    quote: str
    answer: str
    questions: list[str]


class Pairs(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pairs: list[Written]


@dataclass(frozen=True)
class Harvest:
    pairs: list[Pair]
    dropped: int
    complete: bool  # whether the model was shown all of the document
    model: str  # the one that wrote the last part


def by_model(layout: Layout, title: str, progress: Progress) -> Harvest:
    """Raises ChatFailure."""
    requests = list(_requests(layout))
    sent = requests[:MOST_REQUESTS]
    checked: list[Pair | None] = []
    model = chat.model_name()
    for done, cuts in enumerate(sent):
        progress(f"Asking the chat model, part {done + 1} of {len(sent)}", 5 + 75 * done // len(sent))
        passages = [
            {"number": number, "headings": each.headings, "columns": each.table_header, "text": _text(layout, each)}
            for number, each in enumerate(cuts, 1)
        ]
        material = json.dumps({"title": title, "passages": passages}, ensure_ascii=False)
        reply = chat.ask(PROMPT, material, Pairs)
        checked += [_checked(each, cuts, layout, title) for each in reply.value.pairs]
        model = reply.model
    return Harvest([pair for pair in checked if pair], checked.count(None), len(sent) == len(requests), model)


def _requests(layout: Layout) -> Iterator[list[Cut]]:
    cuts: list[Cut] = []
    for each in cut(layout):
        if each.end > each.start and not is_aimed_at_a_model(_text(layout, each)):
            if cuts and each.end - cuts[0].start > LONGEST_REQUEST:
                yield cuts
                cuts = []
            cuts.append(each)
    if cuts:
        yield cuts


def _checked(written: Written, cuts: list[Cut], layout: Layout, title: str) -> Pair | None:
    if not (1 <= written.passage <= len(cuts) and written.quote.strip() and written.answer.strip()):
        return None
    passage = cuts[written.passage - 1]
    # Whole words and whole numbers only, so that 10 is not found in 100 or 10.5.
    words = r"\s+".join(map(re.escape, written.quote.split()))
    found = re.search(rf"(?<!\w)(?<!\d[.,]){words}(?!\w|[.,]\d)", _text(layout, passage))
    asked = [standing_alone(tidy(each), title, ()) for each in written.questions[:3] if tidy(each)]
    questions = tuple(dict.fromkeys(filter(None, asked)))
    return Pair(questions, written.answer.strip(), found[0]) if found and questions else None


def _text(layout: Layout, passage: Cut) -> str:
    return layout.text[passage.start : passage.end]
