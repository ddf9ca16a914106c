"""Recalling a wrong answer, and telling everyone who was given it."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils import timezone

from kb.accounts.models import User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.errors import Invalid, Problem, Stale
from kb.quality.recalls.models import Recall, Telling
from kb.quality.recalls.recipients import giving
from kb.quality.recalls.sameness import ANSWERING_FIELDS, says_the_same
from kb.review import notices, publishing
from kb.review.content import UNSTORABLE
from kb.review.models import Publication, Revision
from kb.review.permissions import Action, require

LONGEST_MESSAGE = 2000
# Far longer than any answer takes.
SETTLES_AFTER = timedelta(days=1)
HEADLINE = "An answer was recalled"
WRONG = "An answer that you were given was wrong. Do not rely on it."


@transaction.atomic
def recall(revision: Revision, *, actor: User, message: str, also: Collection[int] = ()) -> Recall:
    """`also` holds the numbers of some of the revision's `twins`, to recall with it."""
    lock()
    require(Action.RECALL, revision, actor)
    if revision.item.kind not in ANSWERING_FIELDS:
        raise Problem("Only a Q&A item, a template, a data source or a document can be recalled.")
    message = message.replace("\r\n", "\n").strip()
    if not message:
        raise Invalid("message", "Say what was wrong, and what those who were given it should do.")
    if len(message) > LONGEST_MESSAGE or UNSTORABLE.search(message):
        raise Invalid("message", f"A message is plain text of up to {LONGEST_MESSAGE:,} characters.")
    if recall_of(revision):
        raise Stale("This revision has already been recalled.")
    others = [twin for twin in twins(revision, actor) if twin.number in also]
    if len(others) < len(set(also)):
        raise Stale("The revisions that say the same have changed. Look at them again.")
    for each in (revision, *others):
        publishing.withdraw_recalled(each, actor=actor, reason=message)
    made = Recall.objects.create(
        revision=revision, revisions=[each.pk for each in (revision, *others)], message=message, by=actor
    )
    _tell(made)
    for each in (revision, *others):
        record(Happening.RECALLED, actor=actor, subject=each, recall=made.pk, told=made.tellings.count())
    notices.tell_owners(revision, "Recalled", f"{actor} recalled revision {revision.number}. {message}")
    return made


def recall_of(revision: Revision) -> Recall | None:
    return Recall.objects.filter(revisions__contains=[revision.pk]).select_related("by", "revision__item").first()


def twins(revision: Revision, viewer: User) -> list[Revision]:
    """The item's other revisions that were published with the same answer, and are not yet recalled."""
    publications = Publication.objects.filter(revision=OuterRef("pk"))
    others = (
        Revision.objects.visible_to(viewer)
        .filter(Exists(publications), item=revision.item_id, recalled=False)
        .exclude(pk=revision.pk)
    )
    return [other for other in others.select_related("item").order_by("number") if says_the_same(revision, other)]


def tell_latecomers() -> None:
    """An answer that had been fetched when the recall came leaves its receipt only afterwards."""
    for each in Recall.objects.filter(settled=False).select_related("revision__item"):
        settled = each.at < timezone.now() - SETTLES_AFTER
        with transaction.atomic():
            lock()
            _tell(each)
            if settled:
                Recall.objects.filter(pk=each.pk).update(settled=True)


def _tell(made: Recall) -> None:
    given = giving(made.revision.item.kind, made.revisions).values("asker")
    untold = User.objects.filter(is_active=True, pk__in=given).exclude(pk__in=made.tellings.values("to"))
    alike = defaultdict(list)
    for user in untold.prefetch_related("groups"):
        alike[frozenset(group.pk for group in user.groups.all()), user.clearance].append(user)
    path = reverse("recalls:yours", args=[made.pk])
    for users in alike.values():
        # The message may say what is right, which is not for someone who has since lost the right to the item.
        if Revision.objects.visible_to(users[0]).filter(pk=made.revision_id).exists():
            notices.tell(users, HEADLINE, f"{WRONG} {made.message}", revision=made.revision, path=path)
        else:
            notices.tell(users, HEADLINE, WRONG, path=path)
        Telling.objects.bulk_create(Telling(recall=made, to=user) for user in users)
