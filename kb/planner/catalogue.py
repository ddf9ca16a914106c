"""The approved questions that one asker may be served, searchable by their words."""

from dataclasses import dataclass
from functools import lru_cache

from kb.planner.reply import Option
from kb.planner.stock import stock_of
from kb.planner.word_search import Synonyms, WordIndex, index_words, rank, synonyms_in
from kb.review.agents import AgentSettings
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.switches.state import agent_is_stopped

MOST_SUGGESTIONS = 6
SHORTEST_TYPED, LONGEST_TYPED = 2, 300
# A suggestion may lack some of the typed words, since people type whole questions in words of their own.
SHARE_OF_WORDS = 0.6


@dataclass(frozen=True, eq=False)
class _Shelf:
    options: list[Option]  # one for each text of the index
    index: WordIndex


def suggestions(scope: Scope, typed: str) -> list[Option]:
    """One for each item, in its phrasing that is nearest to what was typed."""
    if not SHORTEST_TYPED <= len(typed.strip()) <= LONGEST_TYPED:
        return []
    shelf = _by_phrasing(_offered(scope))
    best: dict[int, Option] = {}
    for row in rank(shelf.index, typed, _synonyms(scope.agent.revision_id), share=SHARE_OF_WORDS):
        best.setdefault(shelf.options[row].revision_id, shelf.options[row])
        if len(best) == MOST_SUGGESTIONS:
            break
    return list(best.values())


def catalogue(scope: Scope, typed: str = "") -> list[Option]:
    """Every item in the order of its first question, or those whose questions and answer have the words, best first."""
    shelf = _by_item(_offered(scope))
    if not typed.strip():
        return list(shelf.options)
    return [shelf.options[row] for row in rank(shelf.index, typed, _synonyms(scope.agent.revision_id), share=1)]


def _offered(scope: Scope) -> tuple[int, ...]:
    """Asked of the database each time. It keys the caches below, and what a revision says never changes."""
    if agent_is_stopped(scope.agent.slug):
        return ()
    stock = stock_of(scope)
    return tuple(sorted([*stock.answers, *stock.templates, *stock.workflows]))


@lru_cache(maxsize=16)
def _by_phrasing(revision_ids: tuple[int, ...]) -> _Shelf:
    revisions = Revision.objects.filter(pk__in=revision_ids).order_by("title", "pk")
    options = [
        Option(kind, key, question, pk)
        for pk, kind, key, questions in revisions.values_list("pk", "item__kind", "item__key", "content__questions")
        for question in questions
    ]
    return _Shelf(options, index_words(option.question for option in options))


@lru_cache(maxsize=8)
def _by_item(revision_ids: tuple[int, ...]) -> _Shelf:
    revisions = Revision.objects.filter(pk__in=revision_ids).values_list("pk", "item__kind", "item__key", "content")
    rows = sorted(revisions, key=lambda row: (row[3]["questions"][0].casefold(), row[0]))
    return _Shelf(
        [Option(kind, key, content["questions"][0], pk) for pk, kind, key, content in rows],
        index_words("\n".join([*content["questions"], content.get("answer", "")]) for *_, content in rows),
    )


@lru_cache(maxsize=32)
def _synonyms(agent_revision_id: int) -> Synonyms:
    return synonyms_in(Revision.objects.get(pk=agent_revision_id).read(AgentSettings).glossary)
