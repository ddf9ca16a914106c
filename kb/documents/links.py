"""Addresses of a document's pages."""

from django.urls import reverse


def citation_url(agent_slug: str, revision_id: int, start: int, end: int) -> str:
    return reverse(
        "documents:citation", args=[agent_slug, revision_id], query={"start": start, "end": end}, fragment="cited"
    )
