"""Asking for drafts from a document, and the job that writes them."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q

from kb.accounts.models import Role, User
from kb.audit.chain import lock
from kb.curated_qa.content import QAContent
from kb.curated_qa.proposing.from_model import PROMPT, by_model
from kb.curated_qa.proposing.models import Run
from kb.curated_qa.proposing.pairs import Pair
from kb.curated_qa.proposing.rules import by_rule, title_of
from kb.documents.content import DocumentContent
from kb.documents.instructions import is_aimed_at_a_model
from kb.documents.texts import layout_of
from kb.errors import Forbidden, Invalid
from kb.jobs.queue import Progress, enqueue
from kb.language import chat
from kb.language.text import plain
from kb.review import drafting, kinds
from kb.review.agents import agents_for
from kb.review.leaving import may_leave
from kb.review.models import OPEN, Revision

JOB = "draft_from_document"
MOST_DRAFTS = 100
SHORTEST_OVERLAP = 20  # a shorter quote, such as "10 years", may stand in many passages


def obstacle(document: Revision, actor: User) -> str | None:
    visible = Revision.objects.visible_to(actor).of(kinds.DOCUMENT)
    if not (actor.has_role(Role.AUTHOR) and visible.filter(pk=document.pk).exists()):
        return "Only an author who may read this document can draft from it."
    if document != document.item.live():
        return "Drafts are made only from the published revision of a document."
    if (sensitivity := document.read(DocumentContent).sensitivity) not in ("public", "internal"):
        # Groups are no stand-in: someone without the clearance can join one at any time.
        return f"This document is {sensitivity}. Q&A items ask for no clearance, so drafts would give its words away."
    if document.item.open():
        return "A change to this document is being worked on. Draft from it once that is decided."
    if visible.live().filter(content__supersedes=document.item.key).exists():
        return "Another document supersedes this one. Draft from that one."
    return None


def latest_run(document: Revision, author: User) -> Run | None:
    return Run.objects.filter(document=document, author=author).select_related("job").order_by("pk").last()


@transaction.atomic
def start(document: Revision, *, actor: User, joins: Collection[str] = ()) -> Run:
    """While the author's last run on this document is under way, that one is returned."""
    lock()
    _require(document, actor)
    if not set(joins) <= {agent.slug for agent in agents_for(actor)}:
        raise Invalid("joins", "Choose among the published agents that you may use.")
    if (run := latest_run(document, actor)) and run.is_working:
        return run
    run = Run.objects.create(document=document, author=actor, joins=sorted(set(joins)))
    run.job = enqueue(JOB, run_id=run.pk)
    run.save()
    return run


def propose(run_id: int, progress: Progress) -> None:
    if (run := Run.objects.filter(pk=run_id, finished=False).first()) is None:
        return
    _require(run.document, run.author)
    progress("Reading the document", 5)
    layout = layout_of(run.document)
    title = title_of(run.document.read(DocumentContent), layout)
    pairs = []
    if chat.enabled() and not may_leave(run.document, run.joins):
        run.remark = "Its sensitivity or an agent keeps this document from the chat model. The rules were used instead."
    elif chat.enabled():
        try:
            harvest = by_model(layout, title, progress)
        except chat.ChatFailure as failure:
            run.remark = f"{failure} The rules were used instead."
        else:
            pairs, run.dropped = harvest.pairs, harvest.dropped
            if not pairs:
                run.remark = "The chat model gave no usable pair. The rules were used instead."
            else:
                run.chat_model, run.prompt = harvest.model, PROMPT
                if not harvest.complete:
                    run.remark = "The chat model read only the start of this long document. The rules read all of it."
                    quoted = {plain(pair.quote) for pair in pairs}
                    pairs += [pair for pair in by_rule(layout, title) if not _overlaps(pair, quoted)]
    _store(run, pairs or by_rule(layout, title), progress)


@transaction.atomic
def _store(run: Run, pairs: list[Pair], progress: Progress) -> None:
    lock()
    if Run.objects.filter(pk=run.pk, finished=True).exists():
        return
    document, author = run.document, User.objects.get(pk=run.author_id)
    _require(document, author)
    questions, quotes = _taken(document, author)
    drafts: list[Revision] = []
    drafted_from = set()
    for done, pair in enumerate(pairs):
        progress("Writing the drafts", 80 + 20 * done // len(pairs))
        asked = {plain(question) for question in pair.questions}
        if asked & questions or _overlaps(pair, quotes):
            run.duplicates += 1
        # A row is finished past the limit, since the next run passes over a passage that has a draft.
        elif len(drafts) >= MOST_DRAFTS and pair.quote not in drafted_from:
            run.left += 1
        elif draft := _draft(pair, run, author):
            drafts.append(draft)
            questions |= asked
            drafted_from.add(pair.quote)
        else:
            run.dropped += 1
    run.finished = True
    run.save()
    run.drafts.set(drafts)


def _draft(pair: Pair, run: Run, author: User) -> Revision | None:
    if any(map(is_aimed_at_a_model, (*pair.questions, pair.answer, pair.quote))):
        return None
    document = run.document
    fields = {
        "questions": pair.questions,
        "answer": pair.answer,
        "evidence": {"document": document.item.key, "quote": pair.quote},
        "groups": document.groups,
        "valid_from": document.valid_from,
    }
    try:
        key = drafting.free_key(kinds.QA, pair.questions[0].rpartition(": ")[2].lstrip("-_ "))
        return drafting.create(kinds.QA, key, QAContent.parse(fields), actor=author, joins=run.joins)
    except Invalid as error:
        if error.field == "joins":
            raise Invalid("", "An agent that you chose is no longer published. Choose again.") from error
        return None


def _taken(document: Revision, author: User) -> tuple[set[str], set[str]]:
    """Questions in use, and passages that have an item. A rejected or withdrawn one counts, and so stays away."""
    visible = Revision.objects.visible_to(author).of(kinds.QA)
    citing = Q(content__evidence__document=document.item.key)
    relevant = visible.filter(citing | Q(state__in=OPEN) | Q(pk__in=visible.live()))
    questions = {plain(each) for listed in relevant.values_list("content__questions", flat=True) for each in listed}
    quotes = visible.filter(citing).values_list("content", flat=True)
    return questions, {plain(content["evidence"]["quote"]) for content in quotes}


def _overlaps(pair: Pair, quotes: set[str]) -> bool:
    own = plain(pair.quote)
    return own in quotes or any(
        min(len(own), len(other)) >= SHORTEST_OVERLAP and (own in other or other in own) for other in quotes
    )


def _require(document: Revision, actor: User) -> None:
    if reason := obstacle(document, actor):
        raise Forbidden(reason)
