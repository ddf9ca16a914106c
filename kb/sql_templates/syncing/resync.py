"""The job that compares a published source with its database, and refreshes its value lists."""

import hashlib
import json
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import Truncator

from kb.accounts.models import User
from kb.audit.chain import lock
from kb.errors import Problem
from kb.jobs.models import Job
from kb.jobs.queue import Progress, enqueue
from kb.review import kinds, notices, publishing
from kb.review.models import Item, Publication, Revision, RevisionQuerySet, State
from kb.sql_templates import credentials, values
from kb.sql_templates.database import database_of
from kb.sql_templates.failures import Failure, SourceDown
from kb.sql_templates.layer import SourceContent
from kb.sql_templates.models import Sync, ValueScan
from kb.sql_templates.syncing.drift import drift
from kb.sql_templates.syncing.schema import Schema, gone, schema_of
from kb.sql_templates.template import ParameterType, TemplateContent

SYNC_JOB = "sync_source"
EVERY = timedelta(minutes=15)
UNFINISHED = (Job.State.WAITING, Job.State.RUNNING)


def queue_due() -> None:
    """What is due follows from the rows, so restarting the scheduler neither skips nor repeats a sync."""
    recent = Sync.objects.filter(job__created_at__gt=timezone.now() - EVERY).values("source")
    published = Revision.objects.of(kinds.SOURCE).live().values("item")
    for item in Item.objects.filter(pk__in=published).exclude(pk__in=recent):
        _queue(item)


def sync_now(item: Item, *, actor: User) -> None:
    credentials.require_access(item.key, actor)
    if item.live() is None:
        raise Problem("Only a published source is synced.")
    _queue(item)


@transaction.atomic
def _queue(item: Item) -> None:
    sync, _ = Sync.objects.select_for_update().get_or_create(source=item)
    last = sync.job
    if last and last.state in UNFINISHED:
        return
    sync.job = enqueue(SYNC_JOB, item_id=item.pk)
    sync.save(update_fields=["job"])
    if last:
        last.delete()


def run(item_id: int, progress: Progress) -> None:
    source = Revision.objects.live().filter(item=item_id).select_related("item").first()
    if source is None:
        return
    Sync.objects.get_or_create(source_id=item_id)
    outcome = Sync.objects.filter(source=item_id)
    database = database_of(source)
    progress("Reading the schema", 0)
    try:
        schema = schema_of(database.layer, database.inspect())
        if not schema:
            # As in the middle of a restore.
            raise SourceDown("The database shows no tables at all to this account.")
    except Failure as failure:
        outcome.update(error=failure.detail, failed_at=timezone.now())
        return
    _compare(source, database.layer, schema)
    errors = _refresh_values(source, database.layer, progress)
    now = timezone.now()
    outcome.update(reached_at=now, error="\n".join(errors), failed_at=now if errors else None)


def _templates(source: Revision) -> RevisionQuerySet:
    return Revision.objects.of(kinds.TEMPLATE).filter(dependencies__on=source.item_id).select_related("item")


def _compare(source: Revision, layer: SourceContent, schema: Schema) -> None:
    causes = {}
    for template in _templates(source).live():
        try:
            causes[template] = drift(template, layer, schema)
        except Failure as failure:
            causes[template] = f"It does not fit the published version of its data source. {failure.detail}"
    missing = gone(layer, schema)
    digest = hashlib.sha256(json.dumps(missing).encode()).hexdigest()
    with transaction.atomic():
        lock()
        # What was read says nothing of a revision that was published meanwhile.
        if source.item.live() != source:
            return
        for template, cause in causes.items():
            if cause:
                publishing.suspend(template, actor=User.objects.operator(), cause=cause, because_of=source.item)
        if Sync.objects.filter(source=source.item_id).exclude(gone=digest).update(gone=digest) and missing:
            names = Truncator(", ".join(missing)).chars(300)
            text = f"The database no longer has {names}. Switch off what is gone, in a new revision."
            notices.tell_owners(source, "Out of step", text)


def _refresh_values(source: Revision, layer: SourceContent, progress: Progress) -> list[str]:
    served = Q(pk__in=Publication.objects.current().values("revision"))
    columns = {
        parameter.column
        for template in _templates(source).filter(served | Q(state=State.SUBMITTED))
        for parameter in template.read(TemplateContent).parameters.values()
        if parameter.type == ParameterType.VALUE and parameter.column and layer.place(parameter.column)
    }
    # A revision under way has lists of its own, for templates that wait for it.
    if source.item.open() is None:
        ValueScan.objects.filter(source=source.item_id).exclude(location=layer.location, column__in=columns).delete()
    errors = []
    for done, column in enumerate(sorted(columns)):
        progress("Refreshing value lists", 10 + 90 * done // len(columns))
        try:
            values.scan(source, column)
        except Failure as failure:
            errors.append(f"The values of {column} were not refreshed. {failure.detail}")
            if isinstance(failure, SourceDown):
                break
    return errors
