from typing import ClassVar

from django.db import models


class Happening(models.TextChoices):
    DRAFTED = "drafted", "Drafted"
    SUBMITTED = "submitted", "Submitted for review"
    WITHDRAWN = "withdrawn", "Withdrawn"
    APPROVED = "approved", "Approved"
    SELF_APPROVED = "self_approved", "Self-approved, in single-person mode"
    OVERRIDDEN = "overridden", "Approved although it breaks stored cases"
    REJECTED = "rejected", "Rejected"
    PUBLISHED = "published", "Published"
    IMPORTED = "imported", "Published as reviewed elsewhere"
    SCHEDULED = "scheduled", "Scheduled"
    UNSCHEDULED = "unscheduled", "Schedule cancelled"
    RESTORED = "restored", "Returned to an earlier revision"
    ASSIGNED = "assigned", "Assigned"
    COMMENTED = "commented", "Commented"
    UPKEEP_SET = "upkeep_set", "Owner or review interval set"
    CONFIRMED = "confirmed", "Confirmed as still right"
    RECALLED = "recalled", "Recalled"
    ANSWERED = "answered", "Question answered"
    TRIED = "tried", "Draft tried"
    GAP_CLOSED = "gap_closed", "Gap closed"
    POLICY_SET = "policy_set", "Policy changed"
    STOPPED = "stopped", "Stopped by a switch"
    RESUMED = "resumed", "Resumed"
    ERASED = "erased", "Conversations erased"
    DEMO_REMOVED = "demo_removed", "Demo removed"
    SUSPENDED = "suspended", "Suspended"
    RETIRED = "retired", "Retired"
    DELETED = "deleted", "Deleted"
    HOLD_PLACED = "hold_placed", "Hold placed"
    HOLD_RELEASED = "hold_released", "Hold released"
    DENIED = "denied", "Access denied"
    PREVIEWED = "previewed", "Rows previewed"
    EXPORTED = "exported", "Exported"
    CASE_ADDED = "case_added", "Case added"
    CASE_REMOVED = "case_removed", "Case removed"
    CREDENTIALS_SET = "credentials_set", "Credentials set"
    KEY_ROTATED = "key_rotated", "Secret key rotated"
    CONNECTOR_ADDED = "connector_added", "Connector added"
    CONNECTOR_CHANGED = "connector_changed", "Connector changed"
    CONNECTOR_REMOVED = "connector_removed", "Connector removed"
    USER_ADDED = "user_added", "User added"
    USER_CHANGED = "user_changed", "User changed"
    USER_DEACTIVATED = "user_deactivated", "User deactivated"
    USER_REACTIVATED = "user_reactivated", "User reactivated"
    IDENTITY_BOUND = "identity_bound", "Tied to single sign-on"
    IDENTITY_UNBOUND = "identity_unbound", "Untied from single sign-on"
    CLAIMS_APPLIED = "claims_applied", "User set from the provider's claims"
    SIGN_IN_REFUSED = "sign_in_refused", "Single sign-on refused"
    LOCKED_OUT = "locked_out", "Locked out"
    UNLOCKED = "unlocked", "Lock-out lifted"
    LINK_ISSUED = "link_issued", "Sign-in link issued"
    PASSWORD_SET = "password_set", "Password set"
    TOKEN_ISSUED = "token_issued", "API token issued"
    TOKEN_REVOKED = "token_revoked", "API token revoked"


def happenings() -> list[tuple[str, str]]:
    """A function, so that a new kind of event needs no migration."""
    return Happening.choices


class Link(models.Model):
    """One link of a chain. It holds ids and hashes only, so erasing content or people leaves the chain whole."""

    number = models.BigIntegerField(primary_key=True)
    at = models.DateTimeField(db_index=True)
    happening = models.CharField(max_length=40, choices=happenings)
    actor_id = models.BigIntegerField(db_index=True)
    subject_type = models.CharField(max_length=60)
    subject_id = models.CharField(max_length=40)
    details = models.JSONField(default=dict)
    hash = models.CharField(max_length=64)

    noun: ClassVar[str]

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["subject_type", "subject_id"])]


class Event(Link):
    """A link of the chain of changes."""

    noun = "event"


class AnswerEvent(Link):
    """A link of the chain of answers, which is apart so that no answer waits for a long change."""

    noun = "answer"


class Head(models.Model):
    """A chain's last committed link, without which nothing would miss it. Only the database's triggers write this."""

    chain = models.CharField(max_length=63, primary_key=True)  # the table's name
    number = models.BigIntegerField()
    hash = models.CharField(max_length=64)
