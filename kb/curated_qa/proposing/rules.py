"""The pairs that need no model."""

from collections import Counter
from pathlib import PurePath

from kb.curated_qa.proposing import from_prose, from_tables
from kb.curated_qa.proposing.pairs import Pair
from kb.documents.blocks import Layout, Shape
from kb.documents.content import DocumentContent
from kb.language.text import plain


def title_of(content: DocumentContent, layout: Layout) -> str:
    first = layout.stretches[0]
    own = first.section if first.shape == Shape.HEADING and not first.section.endswith("?") else ""
    return content.title or own or " ".join(PurePath(content.filename).stem.replace("_", " ").split())


def by_rule(layout: Layout, title: str) -> list[Pair]:
    """A question that the document answers in two ways is left out, since neither answer is the whole truth."""
    asked = list(from_prose.questions(layout, title))
    others = [*from_prose.definitions(layout, title), *from_tables.rows(layout, title)]
    defined_twice = [pair for pair in others if any(pair.answer == each.answer for each in asked)]
    pairs = list(
        {
            (plain(pair.questions[0]), plain(pair.answer)): pair for pair in asked + others if pair not in defined_twice
        }.values()
    )
    answers = Counter(plain(pair.questions[0]) for pair in pairs)
    return [pair for pair in pairs if answers[plain(pair.questions[0])] == 1]
