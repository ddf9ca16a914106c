from typing import TYPE_CHECKING, Any, Self, TypeVar

from django.contrib.postgres.constraints import ExclusionConstraint
from django.contrib.postgres.fields import ArrayField, DateTimeRangeField, RangeOperators
from django.db import models
from django.db.models import Exists, F, Func, OuterRef, Q
from django.db.models.functions import Now

from kb.accounts.models import User
from kb.jobs.models import Job
from kb.review import kinds
from kb.review.content import Content

if TYPE_CHECKING:
    from kb.review.scope import Scope

C = TypeVar("C", bound=Content)


class State(models.TextChoices):
    DRAFT = "draft", "Draft"
    SUBMITTED = "submitted", "In review"
    APPROVED = "approved", "Approved"
    REJECTED = "rejected", "Rejected"
    WITHDRAWN = "withdrawn", "Withdrawn"


OPEN = (State.DRAFT, State.SUBMITTED)
# The endings of a publication that wait for a correction.
STOPPED = ("suspended", "recalled")


class Item(models.Model):
    kind = models.CharField(max_length=20)
    key = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="item_key")]

    def __str__(self) -> str:
        return f"{kinds.named(self.kind).label} {self.key}"

    def live(self) -> "Revision | None":
        return Revision.objects.live().filter(item=self).first()

    def open(self) -> "Revision | None":
        return self.revisions.filter(state__in=OPEN).first()

    def latest(self) -> "Revision":
        return self.revisions.latest("number")


class RevisionQuerySet(models.QuerySet["Revision"]):
    def of(self, kind: str, key: str | None = None) -> Self:
        return self.filter(item__kind=kind) if key is None else self.filter(item__kind=kind, item__key=key)

    def live(self) -> Self:
        """Published at this moment, by the database's clock."""
        return self.filter(Exists(Publication.objects.current().filter(revision=OuterRef("pk"))))

    def upcoming(self, kind: str, key: str) -> "Revision | None":
        """What a new draft that names this item will meet: its open revision, or else its published one."""
        revisions = self.of(kind, key)
        return revisions.filter(state__in=OPEN).first() or revisions.live().first()

    def visible_to(self, user: User, groups: tuple[str, ...] | None = None) -> Self:
        """Revisions whose own restrictions admit the user, as do those of the item's last published revision.

        `groups` are the user's, if the caller has read them already.
        """
        if user.is_operator:
            return self.all()
        if not user.is_active:
            return self.none()
        groups = tuple(user.groups.values_list("name", flat=True)) if groups is None else groups
        admitted = _admits(groups, user.clearance)
        barred = Revision.objects.last_published().filter(item=OuterRef("item")).exclude(admitted)
        return self.filter(admitted).exclude(Exists(barred))

    def last_published(self) -> Self:
        return self.filter(Exists(Publication.objects.last_begun().filter(revision=OuterRef("pk"))))

    def in_force(self, scope: "Scope") -> Self:
        """Published, in date and in the bundle, whoever asks. Nothing from here may be shown: use `servable`."""
        published = self._in_bundle_and_date(scope).live()
        if not scope.drafts:
            return published
        kept = published.exclude(item__revisions__in=scope.drafts).values("pk")
        return self._in_date(scope).filter(Q(pk__in=kept) | Q(pk__in=scope.drafts))

    def servable(self, scope: "Scope") -> Self:
        """Published, in date, in this bundle and visible to this asker. Every read for an asker starts here."""
        return self.in_force(scope).filter(_admits(scope.groups, scope.asker.clearance))

    def suspended(self, scope: "Scope") -> Self:
        """What would be servable, but for a suspension or recall. It is never shown, but it keeps documents quiet."""
        stopped = Publication.objects.last_begun().filter(revision=OuterRef("pk"), ending__in=STOPPED)
        found = self._in_bundle_and_date(scope).filter(Exists(stopped), _admits(scope.groups, scope.asker.clearance))
        return found.exclude(item__revisions__in=scope.drafts) if scope.drafts else found

    def _in_bundle_and_date(self, scope: "Scope") -> Self:
        bundle = Bundle.objects.filter(revision=scope.agent.revision_id).values(item=Func("items", function="unnest"))
        return self._in_date(scope).filter(item__in=bundle)

    def _in_date(self, scope: "Scope") -> Self:
        return self.filter(
            Q(valid_from=None) | Q(valid_from__lte=scope.today),
            Q(valid_until=None) | Q(valid_until__gte=scope.today),
        )


def _admits(groups: list[str] | tuple[str, ...], clearance: int) -> Q:
    return (Q(groups=[]) | Q(groups__overlap=list(groups))) & Q(sensitivity__lte=clearance)


class Revision(models.Model):
    """One version of an item. Once it leaves the draft state, the database refuses any change to what it says."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="revisions")
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=12, choices=State, default=State.DRAFT)
    content = models.JSONField()
    # Slugs of the agents whose bundles the item joins on approval. The hash covers them.
    joins = ArrayField(models.CharField(max_length=100), default=list)
    salt = models.CharField(max_length=32)
    content_hash = models.CharField(max_length=64)

    # The content's Listing, as columns to query by.
    title = models.TextField()
    groups = ArrayField(models.CharField(max_length=100), default=list)
    sensitivity = models.PositiveSmallIntegerField(default=0)
    valid_from = models.DateField(null=True)
    valid_until = models.DateField(null=True)

    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    # Everyone who wrote any of it since the item was last approved. None of them may approve it.
    contributors = models.ManyToManyField(User, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    submitted_at = models.DateTimeField(null=True)
    indexing = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    indexed = models.BooleanField(default=False)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    rejection = models.TextField(blank=True)
    # What a reviewer should look out for, in its kind's own codes. Null until it has been searched for them.
    flags = ArrayField(models.CharField(max_length=20), null=True)
    # It was found to be wrong, and is never published again.
    recalled = models.BooleanField(default=False, db_default=False)
    deletion = models.ForeignKey("Deletion", models.PROTECT, null=True, related_name="revisions")

    objects = RevisionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "number"], name="revision_number"),
            models.UniqueConstraint(fields=["item"], condition=Q(state__in=OPEN), name="one_open_revision"),
        ]

    def __str__(self) -> str:
        return f"{self.item}, revision {self.number}"

    @property
    def kind(self) -> kinds.Kind[Any]:
        return kinds.named(self.item.kind)

    def read(self, schema: type[C]) -> C:
        return schema.model_validate(self.content)


class Approval(models.Model):
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="approvals")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    content_hash = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True)
    # From one of its writers, which only single-person mode allows.
    own = models.BooleanField(db_default=False, default=False)
    # Why it was approved although it breaks stored cases.
    override = models.TextField(blank=True, db_default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["revision", "by"], name="one_approval_each")]


class Impact(models.Model):
    """What publishing a revision would change. It counts only for the content that its hash names."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="impact")
    content_hash = models.CharField(max_length=64)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    broken_cases = models.PositiveIntegerField(null=True)  # null until it is measured
    report = models.JSONField(default=dict)
    measured_at = models.DateTimeField(null=True)


class Policy(models.Model):
    """The installation's own rules for review. There is at most one row."""

    single_person = models.BooleanField(default=False)


class PublicationQuerySet(models.QuerySet["Publication"]):
    def current(self) -> Self:
        return self.filter(Q(ends_at=None) | Q(ends_at__gt=Now()), starts_at__lte=Now())

    def last_begun(self) -> Self:
        """For each item, the publication that began last, whether or not it has ended."""
        begun = Publication.objects.filter(starts_at__lte=Now())
        later = begun.filter(item=OuterRef("item"), starts_at__gt=OuterRef("starts_at"))
        return self.filter(starts_at__lte=Now()).exclude(Exists(later))


class Publication(models.Model):
    """A stretch of time in which a revision was served."""

    class Reason(models.TextChoices):
        APPROVED = "approved"
        IMPORTED = "imported", "Reviewed elsewhere"
        RESTORED = "restored"

    class Ending(models.TextChoices):
        REPLACED = "replaced"
        SUSPENDED = "suspended"
        RETIRED = "retired"
        RECALLED = "recalled"

    item = models.ForeignKey(Item, models.PROTECT, related_name="publications")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="publications")
    reason = models.CharField(max_length=12, choices=Reason)
    note = models.TextField(blank=True, db_default="")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=12, choices=Ending, blank=True)
    ending_note = models.TextField(blank=True)

    objects = PublicationQuerySet.as_manager()

    class Meta:
        constraints = [
            ExclusionConstraint(
                name="publications_never_overlap",
                expressions=[
                    ("item", RangeOperators.EQUAL),
                    (
                        Func(F("starts_at"), F("ends_at"), function="TSTZRANGE", output_field=DateTimeRangeField()),
                        RangeOperators.OVERLAPS,
                    ),
                ],
            )
        ]


class Edition(models.Model):
    """A trigger adds one whenever a publication, a bundle or an item changes. The last names what is served now."""

    # Random, so that an edition that was rolled back, or that is another database's, is never taken for this one.
    stamp = models.UUIDField()
    # The latest time at which any publication has been set to start or end.
    settled_at = models.DateTimeField()


class Schedule(models.Model):
    """An approved revision that waits for its time. An item has at most one."""

    item = models.OneToOneField(Item, models.CASCADE, related_name="schedule")
    revision = models.OneToOneField(Revision, models.CASCADE, related_name="schedule")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(db_index=True)


class Dependency(models.Model):
    """A revision holds only while another item does. Evidence also names the words that it rests on."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="dependencies")
    on = models.ForeignKey(Item, models.PROTECT, related_name="dependants")
    quote = models.TextField(blank=True)
    # Where the quote stood at submission: a document's revision, and offsets into its stored text.
    quoted = models.ForeignKey(Revision, models.PROTECT, null=True, related_name="+")
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)


class Bundle(models.Model):
    """The items that one revision of an agent names."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="bundle")
    items = ArrayField(models.BigIntegerField())


class Deletion(models.Model):
    """Who had some revisions' files and text removed, and why."""

    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField()
    at = models.DateTimeField(auto_now_add=True)


class Hold(models.Model):
    """Until it is released, the item cannot be deleted."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="holds")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    reason = models.TextField()
    at = models.DateTimeField(auto_now_add=True)
    released_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    release_reason = models.TextField(blank=True)
    released_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item"], condition=Q(released_at=None), name="one_hold")]


class Notice(models.Model):
    """Something that one person should know. One that names a revision goes out of sight with it."""

    to = models.ForeignKey(User, models.CASCADE, related_name="+")
    revision = models.ForeignKey(Revision, models.CASCADE, null=True, related_name="+")
    path = models.CharField(max_length=500, blank=True, db_default="")  # where it leads, if not to the revision
    headline = models.CharField(max_length=100)
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)
    mailed_at = models.DateTimeField(null=True)
