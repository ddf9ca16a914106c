"""Everyone's pages to view, export and delete their own conversations."""

import uuid
from collections.abc import Iterator
from datetime import UTC
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.forms.models import model_to_dict
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_safe

from kb.accounts.access import SignedIn
from kb.quality.gaps.models import Feedback
from kb.records import erasing
from kb.records.exporting import Row, download
from kb.records.models import Retention
from kb.records.own import Records
from kb.records.pages.paging import bad_filters, batches, page_of
from kb.records.pages.receipts import words_shown
from kb.records.searching import words_field

COLUMNS = ("at", "agent", "question", "shown", "feedback", "conversation", "id")


class OwnFilters(forms.Form):
    q = words_field("Words of a question")
    agent = forms.ChoiceField(required=False)

    def __init__(self, data: Any, records: Records) -> None:
        super().__init__(data)
        self.records, self.agents = records, {agent.slug: pk for pk, agent in records.agents.items()}
        choices = [("", "Any agent"), *((each.slug, each.settings.name) for each in records.agents.values())]
        self.fields["agent"] = forms.ChoiceField(required=False, choices=choices)

    def questions(self) -> QuerySet[Any]:
        words = Q(*(Q(question__icontains=word) for word in self.cleaned_data["q"].split()))
        return self.records.questions(words, self.agents.get(self.cleaned_data["agent"]))


@never_cache
@require_safe
def mine(request: SignedIn) -> HttpResponse:
    records = Records(request.user)
    filters = OwnFilters(request.GET, records)
    page = page_of(request, filters.questions().reverse() if filters.is_valid() else [])
    context = {"filters": filters, "page": page, "asked": list(records.read(page)), "retention": Retention.current()}
    return render(request, "records/mine.html", context | {"section": "mine"})


@never_cache
@require_safe
def conversation(request: SignedIn, conversation_id: uuid.UUID) -> HttpResponse:
    records = Records(request.user)
    page = page_of(request, records.questions(Q(conversation_id=conversation_id)))
    if not (asked := list(records.read(page))):
        raise Http404
    context = {"section": "mine", "page": page, "asked": asked, "conversation_id": conversation_id}
    return render(request, "records/conversation.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: SignedIn, conversation_id: uuid.UUID | None = None) -> HttpResponse:
    count = Records(request.user).questions(Q(conversation_id=conversation_id) if conversation_id else Q()).count()
    if conversation_id and not count:
        raise Http404
    if request.method != "POST":
        context = {"section": "mine", "count": count, "conversation_id": conversation_id}
        return render(request, "records/delete.html", context)
    deleted, kept = erasing.delete_own(actor=request.user, conversation_id=conversation_id)
    if deleted or not kept:
        messages.success(request, f"Deleted {deleted:,} question{pluralize(deleted)}.")
    if kept:
        # It does not say which rule: the subject of a legal hold is often not to learn of it.
        why = "cannot be deleted yet, under your organisation's rules for keeping records"
        messages.warning(request, f"{kept:,} question{pluralize(kept)} {why}.")
    return redirect("records:mine")


@never_cache
@require_GET
def export(request: SignedIn, suffix: str) -> HttpResponseBase:
    records = Records(request.user)
    filters = OwnFilters(request.GET, records)
    if not filters.is_valid():
        return bad_filters(filters)
    found = filters.questions()
    return download("conversations", suffix, _rows(records, found), COLUMNS, actor=request.user, rows=found.count())


def _rows(records: Records, found: QuerySet[Any]) -> Iterator[Row]:
    for batch in batches(found.iterator()):
        given = Feedback.objects.filter(turn__in=[pk for pk, _ in batch])
        feedback = {each.pk: model_to_dict(each, ["helpful", "wants_person", "comment"]) for each in given}
        for each in records.read(batch):
            yield {
                "id": str(each.id),
                "conversation": str(each.conversation_id),
                "at": each.at.astimezone(UTC).isoformat(),
                "agent": each.agent,
                "question": each.question,
                "shown": each.reply and words_shown(each.reply),
                "feedback": feedback.get(each.id),
                "reply": each.reply,
                "trace": each.trace,
            }
