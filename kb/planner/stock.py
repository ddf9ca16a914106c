"""What one asker can be served by one agent, as the database has it when the question comes."""

from dataclasses import dataclass, replace
from functools import cached_property

from kb.curated_qa.content import QAContent
from kb.matching.glossary import Glossary, glossary_of
from kb.matching.index import entry_of, shelf
from kb.matching.shelf import Shelf
from kb.planner.workflow import WorkflowContent
from kb.review import kinds
from kb.review.editions import for_edition, served
from kb.review.models import Revision
from kb.review.scope import Scope
from kb.sql_templates.execution import runnable


@dataclass(frozen=True)
class Stock:
    answers: dict[int, str]  # revision id -> key
    templates: dict[int, Revision]
    # Only those with every step servable: a workflow never runs in part.
    workflows: dict[int, Revision]
    suspended: dict[int, str]  # revision id -> kind
    has_documents: bool
    glossary: Glossary
    drafts: tuple[int, ...] = ()

    @cached_property
    def questions(self) -> Shelf:
        """The phrasings of Q&A items, the suspended too: those must be recognised to keep documents quiet."""
        every = [*self.answers, *(pk for pk, kind in self.suspended.items() if kind == kinds.QA)]
        published = shelf([pk for pk in every if pk not in self.drafts], self.glossary)
        # A draft has no index rows and can still change, so it stays out of the index's caches.
        drafts = Revision.objects.filter(pk__in=[pk for pk in self.drafts if pk in self.answers])
        contents = {draft.pk: draft.read(QAContent) for draft in drafts}
        entries = [entry_of(pk, c.questions, self.glossary, c.not_questions, c.answer) for pk, c in contents.items()]
        return Shelf((*published.entries, *entries), self.glossary) if entries else published

    def find(self, kind: str, key: str) -> int | None:
        if kind == kinds.QA:
            return next((pk for pk, each in self.answers.items() if each == key), None)
        revisions = {kinds.TEMPLATE: self.templates, kinds.WORKFLOW: self.workflows}.get(kind, {})
        return next((pk for pk, revision in revisions.items() if revision.item.key == key), None)


def stock_of(scope: Scope) -> Stock:
    stock, glossary = _stock(scope), glossary_of(scope.agent.settings.glossary)
    return stock if stock.glossary == glossary else replace(stock, glossary=glossary)


@for_edition(size=lambda stock: len(stock.answers) + len(stock.templates))
def _stock(scope: Scope) -> Stock:
    keys: dict[str, dict[int, str]] = {kind: {} for kind in kinds.ORDER}
    for pk, (kind, key) in served(scope).items():
        keys[kind][pk] = key
    stock = Stock(
        answers=keys[kinds.QA],
        templates={template.pk: template for template, _ in runnable(scope)} if keys[kinds.TEMPLATE] else {},
        workflows={},
        suspended=dict(Revision.objects.suspended(scope).values_list("pk", "item__kind")),
        has_documents=bool(keys[kinds.DOCUMENT]),
        glossary=glossary_of(scope.agent.settings.glossary),
        drafts=scope.drafts,
    )
    for revision in Revision.objects.filter(pk__in=keys[kinds.WORKFLOW]).select_related("item"):
        if all(stock.find(step.kind, step.key) for step in revision.read(WorkflowContent).steps):
            stock.workflows[revision.pk] = revision
    return stock
