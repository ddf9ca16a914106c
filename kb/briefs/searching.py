"""The worker's part: for each fact of each subject, one search and one follow-up."""

from collections.abc import Sequence
from itertools import product, zip_longest

from django.db import transaction
from django.utils import timezone

from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.briefs.access import briefs_for
from kb.briefs.facts import Fact
from kb.briefs.figures import Sort, find_figures
from kb.briefs.from_model import sendable, values_from_model
from kb.briefs.models import Brief, Claim
from kb.briefs.names import Subjects
from kb.briefs.reading import speaks_of, value_in
from kb.briefs.statements import Statement, statements_of
from kb.documents import keywords, vectors
from kb.documents.models import StoredText
from kb.documents.passages import load_passages
from kb.documents.texts import restore
from kb.errors import Forbidden, Stale
from kb.jobs.queue import Progress
from kb.language import chat
from kb.switches.state import require_running

JOB = "search_for_brief"
# For each cell.
FROM_EACH_SEARCH, MOST_READ, MOST_UNCLEAR = 12, 12, 3


def search(brief_id: int, progress: Progress) -> None:
    brief = Brief.objects.filter(pk=brief_id, searched_at=None, withdrawn_at=None).first()
    if brief is None:
        return
    finder, claims = Finder(brief), []
    cells = list(product(range(len(brief.facts)), range(len(brief.subjects))))
    for done, (fact, subject) in enumerate(cells):
        progress(f"{done} of {len(cells)} facts searched for", 100 * done // len(cells))
        claims += finder.claims(subject, fact)
    with transaction.atomic():
        lock()
        if brief.documents.exclude(deletion=None).exists():
            raise Stale("One of the documents was deleted during the search.")
        waiting = Brief.objects.filter(pk=brief_id, searched_at=None)
        if waiting.update(searched_at=timezone.now(), chat_model=finder.chat_model, remark=finder.remark):
            Claim.objects.bulk_create(claims)
            record(Happening.SUBMITTED, actor=brief.by, subject=brief, claims=len(claims))


class Finder:
    def __init__(self, brief: Brief) -> None:
        self.brief, self.subjects = brief, Subjects(brief.subjects)
        self.texts = {each.pk: each for each in StoredText.objects.filter(revision__in=brief.documents.all())}
        self.layouts = {pk: restore(each) for pk, each in self.texts.items()}
        self.chat_model = self.remark = ""
        self._statements: dict[int, list[Statement]] = {}

    def claims(self, subject: int, number: int) -> list[Claim]:
        # Asked again for each cell, so that access which ends meanwhile stops the rest.
        require_running(self.brief.agent.key)
        self.brief.by.refresh_from_db()
        if not briefs_for(self.brief.by).filter(pk=self.brief.pk).exists():
            raise Forbidden("Whoever asked for this brief may no longer read all of its documents.")
        fact, name = Fact(self.brief.facts[number]), self.brief.subjects[subject][0]
        found = self._search(f"{name} {fact.name}", list(self.texts), subject)
        values = _read(fact, found)
        # The follow-up has other words, and looks only where nothing was found: that is where a conflict hides.
        silent = self.texts.keys() - {each.passage.revision_id for each, value in values.items() if value}
        question = f"{' '.join(self.brief.subjects[subject])} {fact.other_words}"
        more = [each for each in self._search(question, sorted(silent), subject) if each not in found]
        values |= _read(fact, more)
        unread = [
            each for each in found + more if not each.owner.doubt and not values.get(each) and _may_hold(fact, each)
        ]
        added = self._ask_model(name, fact, unread)
        values = {each: value for each, value in (values | added).items() if value}

        claims: dict[tuple[int, str], Claim] = {}
        for each, value in values.items():
            claim = self._claim(each, subject, number, each.owner.basis)
            claim.found = claim.value = value
            claim.from_model = each in added
            claims.setdefault((each.passage.revision_id, value), claim)
        related = [each for each in found + more if speaks_of(fact, each)]
        unclear = [each for each in related if each.owner.doubt and _may_hold(fact, each)]
        unclear += [] if claims else [each for each in related if not each.owner.doubt]
        leads = [
            self._claim(each, subject, number, each.owner.doubt or "It gives no clear value.", Claim.State.UNCLEAR)
            for each in unclear[:MOST_UNCLEAR]
        ]
        return [*claims.values(), *leads]

    def _search(self, question: str, revisions: Sequence[int], subject: int) -> list[Statement]:
        """By vector and by keyword. Copies are kept, since two suppliers may use the very same words."""
        chunks = sum(self.texts[pk].chunk_count for pk in revisions)
        if not chunks:
            return []
        term_count = sum(self.texts[pk].term_count for pk in revisions)
        rankings = (
            keywords.best_matches(question, revisions, chunks, term_count, FROM_EACH_SEARCH),
            vectors.nearest(question, revisions, chunks, FROM_EACH_SEARCH),
        )
        ids = list(dict.fromkeys(pk for pair in zip_longest(*rankings) for pk in pair if pk))
        for pk in ids:
            if pk not in self._statements:
                self._statements[pk] = [
                    each
                    for passage in load_passages([pk])
                    for each in statements_of(passage, self.texts[passage.revision_id].text, self.subjects)
                ]
        return [each for pk in ids for each in self._statements[pk] if subject in each.owner.subjects]

    def _ask_model(self, subject: str, fact: Fact, statements: list[Statement]) -> dict[Statement, str]:
        if not chat.enabled() or not statements:
            return {}
        allowed = sendable(self.brief)
        if not (sent := [each for each in statements if each.passage.revision_id in allowed][:MOST_READ]):
            return {}
        try:
            with chat.metered():
                values = values_from_model(subject, fact, sent)
        except chat.ChatFailure as failure:
            self.remark = f"{failure} The local models alone read for some facts."
            return {}
        self.chat_model = chat.model_name()
        return values

    def _claim(self, said: Statement, subject: int, fact: int, basis: str, state: str = Claim.State.PROPOSED) -> Claim:
        passage = said.passage
        return Claim(
            brief=self.brief,
            subject=subject,
            fact=fact,
            state=state,
            basis=basis,
            revision_id=passage.revision_id,
            start=said.start,
            end=said.end,
            quote=said.text,
            passage_start=passage.start,
            passage_end=passage.end,
            table_header=passage.table_header,
            label=said.label if passage.table_header else "",
            page=self.layouts[passage.revision_id].at(said.start).page,
            section=passage.section,
        )


def _read(fact: Fact, statements: list[Statement]) -> dict[Statement, str]:
    sure = [each for each in statements if not each.owner.doubt and speaks_of(fact, each) and _may_hold(fact, each)]
    return {each: value_in(fact, each) for each in sure[:MOST_READ]}


def _may_hold(fact: Fact, statement: Statement) -> bool:
    figures = find_figures(statement.text, statement.label)
    return fact.sort == Sort.TEXT or any(each.sort == fact.sort for each in figures)
