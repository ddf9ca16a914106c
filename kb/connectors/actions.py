"""Setting a connector up, removing it, and queueing its runs."""

import re
from datetime import timedelta
from typing import Annotated, Literal
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone
from pydantic import StringConstraints

from kb.accounts.models import Group, Role, User
from kb.audit.chain import lock, record
from kb.audit.models import Happening
from kb.connectors.credentials import Keys, keys_of, seal
from kb.connectors.folder import allowed_folder
from kb.connectors.models import Connector
from kb.connectors.syncing import SYNC_JOB
from kb.documents.content import Authority
from kb.errors import Forbidden, Invalid, Stale
from kb.jobs.queue import enqueue
from kb.review import kinds
from kb.review.agents import agents_for
from kb.review.content import Groups, Key, Strict
from kb.review.models import Item

HOST = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:.]+\])(:\d+)?")


class Setup(Strict):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    folder: str = ""
    endpoint: str = ""
    region: str = ""
    bucket: str = ""
    prefix: str = ""
    groups: Groups = []
    sensitivity: Literal["public", "internal", "confidential", "restricted"] = "internal"
    authority: Authority = Authority.OFFICIAL
    joins: list[Key] = []
    minutes: Connector.Schedule = Connector.Schedule.HOURLY


@transaction.atomic
def set_up(connector: Connector, setup: Setup, *, actor: User, keys: Keys | None = None) -> Connector:
    """Saves a new connector, or changes one that is still at the given edition. Without `keys` it keeps its own."""
    _require_admin(actor)
    lock()
    is_new = connector.pk is None
    connector = Connector(type=connector.type) if is_new else _as_seen(connector)
    if set(setup.joins) - {*connector.joins, *(agent.slug for agent in agents_for(actor))}:
        raise Invalid("joins", "Choose among the published agents that you may use.")
    place = _folder(setup) if connector.type == Connector.Type.FOLDER else _bucket(setup)
    values = setup.model_dump(mode="json", exclude={"folder", "endpoint", "region", "bucket", "prefix"}) | place
    changed = sorted(name for name, value in values.items() if getattr(connector, name) != value)
    for name, value in values.items():
        setattr(connector, name, value)
    connector.edition += 1
    connector.save()
    if connector.type == Connector.Type.BUCKET:
        _keep_keys(connector, keys)
    if set(changed) & set(place):
        connector.files.update(version="")
    record(
        Happening.CONNECTOR_ADDED if is_new else Happening.CONNECTOR_CHANGED,
        actor=actor,
        subject=connector,
        changed=changed + (["keys"] if keys else []),
        groups=list(Group.objects.filter(name__in=setup.groups).values_list("pk", flat=True)),
        agents=list(Item.objects.filter(kind=kinds.AGENT, key__in=setup.joins).values_list("pk", flat=True)),
        sensitivity=setup.sensitivity,
        authority=setup.authority.value,
    )
    return connector


@transaction.atomic
def remove(connector: Connector, *, actor: User) -> None:
    """Its keys go with it. Its documents stay as they are."""
    _require_admin(actor)
    lock()
    if current := Connector.objects.filter(pk=connector.pk).first():
        record(Happening.CONNECTOR_REMOVED, actor=actor, subject=current)
        current.delete()


@transaction.atomic
def sync_now(connector: Connector, *, actor: User) -> None:
    """Queues a run, unless one is waiting or under way."""
    _require_admin(actor)
    lock()
    current = Connector.objects.filter(pk=connector.pk).first()
    if current and not current.busy:
        current.job = enqueue(SYNC_JOB, connector_id=current.pk)
        current.save(update_fields=["job"])


def queue_due() -> None:
    for connector in Connector.objects.exclude(minutes=Connector.Schedule.NEVER).select_related("job"):
        if connector.job is None or connector.job.created_at + timedelta(minutes=connector.minutes) <= timezone.now():
            sync_now(connector, actor=User.objects.operator())


def _require_admin(actor: User) -> None:
    if not actor.has_role(Role.ADMIN):
        raise Forbidden("Only an admin can manage connectors.")


def _as_seen(connector: Connector) -> Connector:
    current = Connector.objects.select_for_update().filter(pk=connector.pk, edition=connector.edition).first()
    if current is None:
        raise Stale("Someone changed this connector after you opened it. Open its settings again.")
    return current


def _folder(setup: Setup) -> dict[str, str]:
    try:
        if allowed_folder(setup.folder).is_dir():
            return {"folder": setup.folder}
    except OSError as error:
        raise Invalid("folder", f"The folder cannot be read: {error.strerror}.") from None
    raise Invalid("folder", "There is no such folder on the server.")


def _bucket(setup: Setup) -> dict[str, str]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,254}", setup.bucket):
        raise Invalid("bucket", "Give the bucket’s name alone: letters, digits, dots, dashes and underscores.")
    if not re.fullmatch(r"([A-Za-z]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?)?", setup.region):
        raise Invalid("region", "Write a region like eu-west-1, or leave it empty.")
    # Without its slash, "policies" would take in "policies-draft/" too.
    prefix = f"{setup.prefix.strip('/')}/".lstrip("/")
    return {"endpoint": _endpoint(setup.endpoint), "region": setup.region, "bucket": setup.bucket, "prefix": prefix}


def _endpoint(text: str) -> str:
    invalid = Invalid("endpoint", "Give a scheme and a host with no path, like https://storage.example.com.")
    try:
        url = urlsplit(text.lower())
        if url.scheme not in ("http", "https") or not HOST.fullmatch(url.netloc) or url.port == 0:
            raise invalid
    except ValueError:
        raise invalid from None
    if url.path.strip("/") or url.query or url.fragment:
        raise invalid
    return f"{url.scheme}://{url.netloc}"


def _keep_keys(connector: Connector, keys: Keys | None) -> None:
    if keys is None:
        if keys_of(connector) is None:
            raise Invalid("access_key", "Enter the keys for this endpoint. Those of another are never reused.")
        return
    for field, key in (("access_key", keys.access), ("secret_key", keys.secret)):
        if not re.fullmatch(r"[!-~]+", key):
            raise Invalid(field, "Enter both keys, with no spaces or accents in them.")
    connector.sealed_keys = seal(connector, keys)
    connector.save(update_fields=["sealed_keys"])
