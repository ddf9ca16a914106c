"""Short ways to fill the queue and to use its forms."""

import hashlib

from django.urls import reverse
from django.utils import timezone

from kb.review.models import Item, Revision
from tests.review.console.pages import as_user

HTMX = {"HX-Request": "true"}


def many(count, author, state="submitted", prefix="part"):
    """Q&A revisions that skip indexing, which is what makes a long list slow to build."""
    items = Item.objects.bulk_create(Item(kind="qa", key=f"{prefix}-{n}") for n in range(count))
    revisions = Revision.objects.bulk_create(
        Revision(
            item=item,
            number=1,
            state=state,
            content={"questions": [f"What is {prefix} {n}?"], "answer": f"It is number {n}."},
            title=f"What is {prefix} {n}?",
            content_hash=hashlib.sha256(item.key.encode()).hexdigest(),
            author=author,
            submitted_at=None if state == "draft" else timezone.now(),
            indexed=state != "draft",
        )
        for n, item in enumerate(items)
    )
    written = Revision.contributors.through
    written.objects.bulk_create(written(revision=revision, user=author) for revision in revisions)
    return revisions


def card(user, revision):
    return as_user(user).get(reverse("desk:card", args=[revision.pk]), headers=HTMX)


def send(user, name, revision, headers=HTMX, **fields):
    data = {"seen_hash": revision.content_hash} | fields
    return as_user(user).post(reverse(f"desk:{name}", args=[revision.pk]), data, headers=headers)


def ticked(user, action, revisions, page="queue", headers=HTMX, **fields):
    chosen = [f"{each.pk}:{each.content_hash}" for each in revisions]
    data = {"action": action, "chosen": chosen} | fields
    return as_user(user).post(reverse(f"console:{page}"), data, headers=headers)


def states(revisions):
    return [Revision.objects.get(pk=each.pk).state for each in revisions]
