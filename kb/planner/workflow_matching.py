"""Workflows are matched like Q&A items, once the values that their steps take are out of the way."""

import re
from functools import lru_cache

from kb.language.clauses import has_substance
from kb.language.text import fold
from kb.matching.glossary import Glossary
from kb.matching.index import entry_of
from kb.matching.matcher import Match, Verdict, match
from kb.matching.shelf import Shelf
from kb.planner.plan import BY_VERDICT, Candidate, Standing, Step
from kb.planner.stock import Stock
from kb.planner.workflow import WorkflowContent
from kb.review import kinds
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates import reading

# A workflow can only be set going, so every way of saying so means the same. "Cancel" or "explain" would not.
_SET_GOING = re.compile(
    r"^(?:please,? |(?:can|could|would|will) (?:you|we|i) (?:please )?|let['’]?s "
    r"|(?:i|we)(?: need| want|['’]d like) (?:you )?to )*"
    r"(?:run|do|prepare|start|generate|produce|create|make|perform|compile|put together|pull(?: up)?|kick off"
    r"|(?:give|show|get)(?: me| us)?|have|see|(?:i|we)(?: need| want|['’]d like))"
    r" (?:the|an?|my|our) (?P<what>.+?)[?.!]*$",
    re.IGNORECASE,
)
_LAST_TWO = re.compile(r"\b(?P<before>\w+) (?P<last>\w+)(?:,? please)?[?.!]*$")


def workflow_candidates(scope: Scope, stock: Stock, question: str) -> list[Candidate]:
    if not stock.workflows:
        return []
    contents = {pk: revision.read(WorkflowContent) for pk, revision in stock.workflows.items()}
    used = {stock.find(step.kind, step.key) for content in contents.values() for step in content.steps}
    templates = [revision for pk, revision in stock.templates.items() if pk in used]
    bare = {
        (pk, _bare(scope, templates, phrasing)): phrasing
        for pk, content in contents.items()
        for phrasing in content.questions
    }
    rest = reading.without_values(scope, templates, question)
    asked = _bare(scope, templates, question, rest)
    entries = tuple(
        (pk, tuple(text for owner, text in bare if owner == pk), tuple(map(_in_one_form, content.not_questions)))
        for pk, content in contents.items()
    )
    return [
        _candidate(scope, stock, stock.workflows[m.revision_id], m, bare[m.revision_id, m.phrasing], question, rest)
        for m in match(asked, _shelf(entries, stock.glossary), scope.agent.settings.strictness)
    ]


def _bare(scope: Scope, templates: list[Revision], request: str, rest: str = "") -> str:
    """`rest` is the request without its values, if known. In "for the north region", "region" goes with them."""
    rest = rest or reading.without_values(scope, templates, request)
    labels = {name for template in templates for name in template.content.get("parameters", {})}
    ending = _LAST_TWO.search(request)
    if ending and fold(ending["last"]) in labels and ending["before"] not in re.findall(r"\w+", rest):
        rest = rest.rpartition(ending["last"])[0].strip() or rest
    return _in_one_form(rest)


def _in_one_form(request: str) -> str:
    found = _SET_GOING.match(request)
    return f"Run the {found['what']}" if found else request


@lru_cache(maxsize=32)
def _shelf(entries: tuple[tuple[int, tuple[str, ...], tuple[str, ...]], ...], glossary: Glossary) -> Shelf:
    return Shelf(tuple(entry_of(pk, texts, glossary, examples) for pk, texts, examples in entries), glossary)


def _candidate(
    scope: Scope, stock: Stock, revision: Revision, found: Match, phrasing: str, question: str, rest: str
) -> Candidate:
    standing, why, message = BY_VERDICT[found.verdict], found.why, ""
    steps: list[Step] = []
    if found.verdict == Verdict.SAME:
        honoured = _words(rest)
        for step in revision.read(WorkflowContent).steps:
            revision_id = stock.find(step.kind, step.key)
            assert revision_id is not None
            if step.kind == kinds.QA:
                steps.append(Step(kinds.QA, revision_id))
                continue
            read = reading.read_step(scope, stock.templates[revision_id], step.parameters, question)
            steps.append(Step(kinds.TEMPLATE, revision_id, read.filling))
            honoured |= _words(" ".join(word for value in read.filling.values for word in value.words))
            if read.fit != reading.Fit.FITS:
                standing, why, message = Standing.CANNOT_HONOUR, read.why, read.message
        # A word that every phrasing has is the workflow's own, though it may also be a value.
        honoured |= set.intersection(*map(_words, revision.read(WorkflowContent).questions))
        if standing == Standing.FITS and (unused := sorted(_words(question) - honoured)):
            why = message = f"This workflow has no use for “{' '.join(unused)}”."
            standing = Standing.CANNOT_HONOUR
    whole = Step(kinds.WORKFLOW, revision.pk, steps=tuple(steps))
    offered = question if standing == Standing.FITS else phrasing
    return Candidate(whole, standing, revision.item.key, offered, why, found.confidence, found.stored, message)


def _words(text: str) -> set[str]:
    return {word for word in re.findall(r"\w+", fold(text)) if has_substance(word)}
