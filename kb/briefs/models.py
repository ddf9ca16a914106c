from django.db import models

from kb.accounts.models import User
from kb.jobs.models import Job
from kb.quality.models import StoredCase
from kb.review.models import Item, Revision


class Brief(models.Model):
    """Facts about some subjects, from fixed revisions of some documents. Read them through `access.briefs_for`."""

    agent = models.ForeignKey(Item, models.PROTECT, related_name="+")
    title = models.CharField(max_length=200)
    # For each subject and each fact, a list of its names. The first is the one shown.
    subjects = models.JSONField()
    facts = models.JSONField()
    documents = models.ManyToManyField(Revision, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    searched_at = models.DateTimeField(null=True)
    chat_model = models.CharField(max_length=500, blank=True)  # if one was asked
    remark = models.TextField(blank=True)

    accepted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    accepted_at = models.DateTimeField(null=True)
    withdrawn_at = models.DateTimeField(null=True)

    @property
    def is_working(self) -> bool:
        return not self.searched_at and bool(self.job and self.job.state in (Job.State.WAITING, Job.State.RUNNING))


class Claim(models.Model):
    """What some words of a document say of one fact of one subject."""

    class State(models.TextChoices):
        PROPOSED = "proposed", "To review"
        ACCEPTED = "accepted", "Accepted"
        UNSUPPORTED = "unsupported", "Unsupported"
        # Words that may bear on the fact. They are shown under an open question, and can never be accepted.
        UNCLEAR = "unclear", "Unclear"
        ERASED = "erased", "Its document was deleted"

    brief = models.ForeignKey(Brief, models.CASCADE, related_name="claims")
    subject = models.PositiveSmallIntegerField()  # places in the brief's lists
    fact = models.PositiveSmallIntegerField()
    found = models.TextField(blank=True)  # the value before any edit
    value = models.TextField(blank=True)
    from_model = models.BooleanField(default=False)
    basis = models.TextField()  # why it is about this subject, or what is unclear

    # The evidence: offsets into the revision's stored text, of the quote and of the passage around it.
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    quote = models.TextField()
    passage_start = models.PositiveIntegerField()
    passage_end = models.PositiveIntegerField()
    table_header = models.TextField(blank=True)
    label = models.TextField(blank=True)
    page = models.PositiveIntegerField(null=True)
    section = models.TextField(blank=True)

    state = models.CharField(max_length=12, choices=State, default=State.PROPOSED)
    decisions = models.PositiveIntegerField(default=0)  # so that nobody decides on what has changed under them
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    reason = models.TextField(blank=True)
    case = models.ForeignKey(StoredCase, models.SET_NULL, null=True, related_name="+")

    @property
    def evidence_id(self) -> str:
        """The same in every brief, and for good: a revision's stored text never changes."""
        return f"{self.revision.item.key}@{self.revision.number}:{self.start}-{self.end}"

    @property
    def stands(self) -> bool:
        return self.state in (Claim.State.PROPOSED, Claim.State.ACCEPTED)

    @property
    def source(self) -> str:
        return f"{self.revision.title}, version {self.revision.number}"
