"""Starting a batch of candidates, the job that fills it, and turning the chosen ones into drafts."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain, count

from django.db import transaction
from django.db.models import Q
from django.utils.text import slugify

from kb.accounts.models import Role, User
from kb.audit.chain import lock
from kb.errors import Forbidden, Invalid, Problem, Stale
from kb.jobs.queue import Progress, enqueue
from kb.language import chat
from kb.review import drafting, kinds
from kb.review.content import UNSTORABLE
from kb.review.leaving import may_leave
from kb.review.models import OPEN, Item, Revision
from kb.sql_templates.database import Database, database_of
from kb.sql_templates.editing.keys import Keys, keys_from
from kb.sql_templates.failures import Failure
from kb.sql_templates.generating.asking import ask_model, candidate_from
from kb.sql_templates.generating.candidates import Candidate, Findings, LeftOut
from kb.sql_templates.generating.models import Batch
from kb.sql_templates.generating.rules import by_rule
from kb.sql_templates.generating.schema import schema_of
from kb.sql_templates.generating.vetting import Rival, rival_of, vet
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.template import TemplateContent

JOB = "generate_templates"
MOST_TABLES = 12
MOST_BY_RULE = 20


@transaction.atomic
def start(source: Revision, tables: Sequence[str], *, actor: User, ask_chat_model: bool = False) -> Batch:
    """Replaces the analyst's last batch for this source."""
    _require(actor, source)
    if not 0 < len(tables) <= MOST_TABLES:
        raise Invalid("tables", f"Choose from 1 to {MOST_TABLES} tables at a time.")
    if not set(tables) <= source.read(SourceContent).tables.keys():
        raise Invalid("tables", "Choose among the tables that are switched on.")
    Batch.objects.filter(source__item=source.item_id, analyst=actor).delete()
    batch = Batch.objects.create(
        source=source,
        source_hash=source.content_hash,
        analyst=actor,
        tables=list(dict.fromkeys(tables)),
        chat_model=chat.model_name() if ask_chat_model else "",
    )
    batch.job = enqueue(JOB, batch_id=batch.pk)
    batch.save()
    return batch


def is_current(batch: Batch) -> bool:
    source = Revision.objects.upcoming(kinds.SOURCE, batch.source.item.key)
    return source is not None and source.content_hash == batch.source_hash


def generate(batch_id: int, progress: Progress) -> None:
    rows = Batch.objects.filter(pk=batch_id)
    if (batch := rows.first()) is None:
        return
    _require(batch.analyst, batch.source)
    _require_current(batch)
    key, database = batch.source.item.key, database_of(batch.source)
    progress("Reading the database's keys and types", 5)
    try:
        catalog = database.inspect()
        schema, keys = schema_of(database.layer, catalog), keys_from(database.layer, catalog)
        proposed = by_rule(key, database, schema, batch.tables)
    except Failure as failure:
        raise Problem(failure.detail) from failure
    findings, rivals = Findings(), _existing(key, database.layer, batch.analyst)
    for done, candidate in enumerate(proposed):
        progress("Checking the candidates made by rule", 10 + 50 * done // len(proposed))
        if len(findings.candidates) < MOST_BY_RULE:
            _consider(candidate, database, keys, rivals, findings)
        else:
            reason = f"Only the best {MOST_BY_RULE} are offered. Choose fewer tables to see it."
            findings.left_out.append(LeftOut(title=candidate.title, reason=reason))
    rows.update(findings=findings.model_dump(mode="json"))
    if not batch.chat_model:
        return
    progress("Waiting for the chat model", 65)
    try:
        if not may_leave(batch.source):
            raise chat.Unavailable("This data source may not be described to the chat model.")
        model, written = ask_model(schema, batch.tables, [candidate.title for candidate in proposed])
    except chat.ChatFailure as failure:
        model, written, findings.trouble = "", [], str(failure)
    for done, each in enumerate(written):
        progress("Checking the chat model's candidates", 80 + 20 * done // len(written))
        try:
            _consider(candidate_from(each, key, model), database, keys, rivals, findings)
        except Invalid as error:
            reason = UNSTORABLE.sub("", f"{error.field}: {error.message}")
            findings.left_out.append(LeftOut(title=each.heading, reason=reason, by_model=True))
    rows.update(findings=findings.model_dump(mode="json"))


@transaction.atomic
def make_drafts(batch: Batch, chosen: Collection[int], *, actor: User, joins: Collection[str] = ()) -> list[Revision]:
    """All or none. `chosen` are places in the batch's list, and one that is already a draft is passed over."""
    lock()
    current = Batch.objects.select_for_update().filter(pk=batch.pk, analyst=actor).first()
    if current is None:
        raise Stale("These candidates have been replaced by newer ones.")
    _require(actor, current.source)
    _require_current(current)
    findings, drafts = Findings.model_validate(current.findings), []
    for number, candidate in enumerate(findings.candidates):
        if number in chosen and not candidate.draft_key:
            candidate.draft_key = _free_key(candidate.title)
            # The template's text names the source's tables, so it is kept from the same people.
            template = candidate.template.model_copy(update={"groups": list(current.source.groups)})
            drafts.append(drafting.create(kinds.TEMPLATE, candidate.draft_key, template, actor=actor, joins=joins))
    current.findings = findings.model_dump(mode="json")
    current.save()
    return drafts


def _require(actor: User, source: Revision) -> None:
    if not actor.has_role(Role.ANALYST) or not Revision.objects.visible_to(actor).filter(pk=source.pk).exists():
        raise Forbidden("Only an analyst who may read this data source can generate templates from it.")


def _require_current(batch: Batch) -> None:
    if not is_current(batch):
        raise Stale("The data source has changed since. Generate the candidates again.")


def _consider(candidate: Candidate, database: Database, keys: Keys, rivals: list[Rival], findings: Findings) -> None:
    try:
        passed = vet(candidate, database, keys, rivals)
    except Invalid as error:
        findings.left_out.append(LeftOut(title=candidate.title, reason=error.message, by_model=candidate.by_model))
    else:
        findings.candidates.append(candidate.model_copy(update={"template": passed.template}))
        rivals.append(passed)


def _existing(source: str, layer: SourceContent, analyst: User) -> list[Rival]:
    templates = Revision.objects.of(kinds.TEMPLATE).filter(content__source=source).visible_to(analyst)
    rivals = []
    for revision in templates.filter(Q(state__in=OPEN) | Q(pk__in=templates.live())).order_by("pk"):
        # One that no longer fits the layer answers nothing.
        with suppress(Invalid):
            template = revision.read(TemplateContent)
            rivals.append(rival_of(revision.title, template, layer, exists=True))
    return rivals


def _free_key(title: str) -> str:
    stem = slugify(title)[:50].strip("-_") or "template"
    taken = set(Item.objects.filter(kind=kinds.TEMPLATE, key__startswith=stem).values_list("key", flat=True))
    return next(key for key in chain([stem], (f"{stem}-{n}" for n in count(2))) if key not in taken)
