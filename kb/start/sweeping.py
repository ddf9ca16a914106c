"""Submitting and approving in bulk. Each revision goes through the usual action, and a refusal stops only that one."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from kb.accounts.models import User
from kb.audit.chain import lock
from kb.errors import Invalid, Problem
from kb.jobs.models import Job
from kb.jobs.queue import Progress, enqueue
from kb.review import drafting, kinds, publishing
from kb.review.models import OPEN, Revision, RevisionQuerySet, State
from kb.start.models import Sweep

JOB = "submit_and_approve"


def belonging_to(agent: Revision, viewer: User) -> RevisionQuerySet:
    """Revisions of the items in the agent's bundle, and those that ask to join it."""
    bundled = Q(item__in=agent.bundle.items) if agent.indexed else Q(pk=None)
    revisions = Revision.objects.visible_to(viewer).filter(bundled | Q(joins__contains=[agent.item.key]))
    return revisions.filter(item__kind__in=[kinds.QA, kinds.DOCUMENT])


def waiting_for(agent: Revision, viewer: User) -> RevisionQuerySet:
    return belonging_to(agent, viewer).filter(state__in=OPEN)


def latest(actor: User) -> Sweep | None:
    return Sweep.objects.filter(actor=actor).select_related("job").order_by("pk").last()


def is_working(sweep: Sweep | None) -> bool:
    return bool(sweep and sweep.job and sweep.job.state in (Job.State.WAITING, Job.State.RUNNING))


@transaction.atomic
def start(seen: Sequence[tuple[int, str]], *, actor: User, approves: bool) -> Sweep:
    if not seen:
        raise Problem("Tick at least one item.")
    lock()
    if is_working(latest(actor)):
        raise Problem("The last batch is still under way. Wait until it is done.")
    Sweep.objects.filter(actor=actor).delete()
    sweep = Sweep.objects.create(actor=actor, seen=list(seen), approves=approves)
    sweep.job = enqueue(JOB, sweep_id=sweep.pk)
    sweep.save()
    return sweep


def sweep(sweep_id: int, progress: Progress) -> None:
    if (batch := Sweep.objects.filter(pk=sweep_id).first()) is None:
        return
    failures = {}
    for done, (revision_id, seen_hash) in enumerate(batch.seen):
        progress(f"{done} of {len(batch.seen)} done", 100 * done // len(batch.seen))
        # Read again each time, so that a role that is taken away stops the rest.
        actor = User.objects.get(pk=batch.actor_id)
        revision = Revision.objects.visible_to(actor).filter(pk=revision_id, state__in=OPEN).first()
        if revision is None:
            continue
        try:
            if revision.state == State.DRAFT:
                drafting.submit(revision, actor=actor, seen_hash=seen_hash, inline=True)
            if batch.approves and not publishing.approve(revision, actor=actor, seen_hash=seen_hash):
                failures[str(revision_id)] = "It waits for a second approver."
        except Problem as problem:
            failures[str(revision_id)] = problem.message if isinstance(problem, Invalid) else str(problem)
    Sweep.objects.filter(pk=sweep_id).update(failures=failures)
