from typing import ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import salted_hmac

SENSITIVITIES = ("public", "internal", "confidential", "restricted")
OPERATOR = "(operator)"  # No person can take this name: it fails the validator.


class Role(models.TextChoices):
    AUTHOR = "author"
    REVIEWER = "reviewer"
    ANALYST = "analyst"
    AUDITOR = "auditor"
    ADMIN = "admin"


class Group(models.Model):
    name = models.CharField(max_length=100, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.people().get(username__iexact=username)

    def people(self) -> models.QuerySet["User"]:
        return self.exclude(username=OPERATOR)

    def operator(self) -> "User":
        """Whoever has a shell on the server. It acts in commands and jobs, and can never sign in."""
        defaults = {"full_name": "The operator", "is_active": False, "password": "!"}
        return self.get_or_create(username=OPERATOR, defaults=defaults)[0]


class User(AbstractBaseUser):
    username = models.CharField(
        "user name",
        max_length=150,
        unique=True,
        validators=[RegexValidator(r"^[\w.@+-]+\Z", "Use only letters, digits and . @ + - _")],
    )
    full_name = models.CharField(max_length=150, blank=True)
    email = models.EmailField(blank=True, db_default="")
    roles = ArrayField(models.CharField(max_length=20, choices=Role), default=list, blank=True)
    groups = models.ManyToManyField(Group, blank=True, related_name="members")
    attributes = models.JSONField(default=dict, blank=True)  # name -> list of strings
    is_active = models.BooleanField(default=True)
    # Who the identity provider says they are. Empty for someone who signs in with a password.
    issuer = models.TextField(blank=True, default="", db_default="")
    subject = models.CharField(max_length=255, blank=True, default="", db_default="")
    # Part of every session's hash, so that raising it ends them all, for good.
    session_epoch = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="user_name_in_any_case", violation_error_message="This name is taken."
            ),
            models.UniqueConstraint(
                fields=["issuer", "subject"], condition=~models.Q(subject=""), name="one_user_for_an_identity"
            ),
        ]

    def __str__(self) -> str:
        return self.full_name or self.username

    def get_session_auth_hash(self) -> str:
        signed = f"{super().get_session_auth_hash()}:{self.session_epoch}"
        # Turning a way of signing in off, or changing the provider, ends the sessions that came by it.
        if self.subject:
            signed += f":{settings.OIDC.issuer if settings.OIDC else ''}"
        elif not settings.KB_PASSWORDS:
            signed += ":off"
        return salted_hmac("kb.accounts.session", signed, algorithm="sha256").hexdigest()

    @property
    def may_use_password(self) -> bool:
        return settings.KB_PASSWORDS and not self.subject

    @property
    def is_operator(self) -> bool:
        return self.username == OPERATOR

    def has_role(self, *roles: Role) -> bool:
        """Roles do not imply each other: an admin who is no reviewer cannot approve."""
        return self.is_operator or (self.is_active and any(role in self.roles for role in roles))

    def attribute(self, name: str) -> list[str]:
        return list(self.attributes.get(name, []))

    @property
    def clearance(self) -> int:
        """The highest index in SENSITIVITIES that this user may read."""
        held = [level.casefold() for level in self.attribute("clearance")]
        return max(i for i, level in enumerate(SENSITIVITIES) if level == "internal" or level in held)


class TokenScope(models.TextChoices):
    ASK = "ask", "Ask: put questions, read your conversations and give feedback"
    READ = "read", "Read: see items, documents, sources and the review queue"
    WRITE = "write", "Write: draft, upload, submit and withdraw"
    REVIEW = "review", "Review: approve, reject, retire and restore"
    AUDIT = "audit", "Audit: read the audit log and receipts"


class Token(models.Model):
    """Acts as its user. A scope only narrows what their roles and groups allow."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True, db_default="")
    scopes = ArrayField(models.CharField(max_length=20), null=True)  # null for every scope
    expires_at = models.DateTimeField(null=True)
    hash = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=12)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)

    def allows(self, scope: str) -> bool:
        return scope in (TokenScope.values if self.scopes is None else self.scopes)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Link(models.Model):
    """An invitation or a reset: lets its holder set the user's password, once."""

    user = models.ForeignKey(User, models.CASCADE, related_name="links")
    hash = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)


class Tries(models.Model):
    """Recent wrong passwords for a name, whether or not anyone has it. Enough of them are a lock-out."""

    name_hash = models.CharField(max_length=64)  # People type passwords into the name field.
    place = models.CharField(max_length=40)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="tries")
    count = models.PositiveIntegerField()
    ends_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name_hash", "place"], name="one_count_for_a_place")]
