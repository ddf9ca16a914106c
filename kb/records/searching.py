"""Finding receipts, and telling which of them a viewer may read."""

import json
import uuid
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast, Concat

from kb.accounts.models import User
from kb.planner.models import Receipt
from kb.planner.reply import Outcome
from kb.records.keeping import agents_seen_by
from kb.review.item_form import DayField
from kb.review.models import Revision

OUTCOMES: dict[str, str] = {Outcome.ANSWERED: "Answered", Outcome.CLARIFY: "Asked back", Outcome.REFUSED: "Refused"}
# Where a reply has words that were shown, as against the names and codes of its fields.
_SHOWN = (
    "$.message",
    "$.parts[*].text",
    "$.parts[*].sql",
    "$.parts[*].rows",
    "$.options[*].question",
    "strict $.** ? (exists(@.quote)).quote",
)


def words_field(placeholder: str) -> forms.CharField:
    widget = forms.SearchInput({"placeholder": placeholder})
    return forms.CharField(label="Search", required=False, max_length=200, widget=widget)


def agent_choices(viewer: User) -> list[tuple[str, str]]:
    return [(agent.item.key, agent.title) for agent in agents_seen_by(viewer)]


class ReceiptFilters(forms.Form):
    q = words_field("Words asked or shown, or a receipt's id")
    agent = forms.ChoiceField(required=False)
    asker = forms.CharField(required=False, max_length=150)
    item = forms.CharField(label="Item's key or title", required=False, max_length=200)
    outcome = forms.ChoiceField(required=False, choices=[("", "Any outcome"), *OUTCOMES.items()])
    since = DayField(label="From (UTC)")
    until = DayField(label="To (UTC)")

    def __init__(self, data: Any, viewer: User) -> None:
        super().__init__(data)
        self.viewer = viewer
        choices = [("", "Any agent"), *agent_choices(viewer)]
        self.fields["agent"] = forms.ChoiceField(required=False, choices=choices)

    def receipts(self) -> QuerySet[Receipt]:
        if not self.is_valid():
            return Receipt.objects.none()
        wanted, found = self.cleaned_data, receipts_for(self.viewer)
        exact = {"agent": "agent__key", "outcome": "outcome", "since": "at__date__gte", "until": "at__date__lte"}
        found = found.filter(**{lookup: wanted[name] for name, lookup in exact.items() if wanted[name]})
        if name := wanted["asker"]:
            # "ann" finds Ann alone if there is such a user, and otherwise Joanna too.
            people = User.objects.filter(username__iexact=name)
            if not people.exists():
                people = User.objects.filter(Q(username__icontains=name) | Q(full_name__icontains=name))
            found = found.filter(asker__in=people)
        # A search that matched hidden receipts would spell out what they say.
        if name := wanted["item"]:
            named = Revision.objects.filter(Q(item__key__iexact=name) | Q(title__icontains=name))
            found = found.filter(Q(hidden=False), mentions__overlap=ArraySubquery(named.values("pk")))
        return _with_words(found, wanted["q"]).order_by("-at", "pk")


def receipts_for(viewer: User) -> QuerySet[Receipt]:
    """All receipts. One is `hidden` if it names any revision, its agent's included, that the viewer may not see."""
    named = Func(
        F("pk"), OuterRef("mentions"), template="%(expressions)s)", arg_joiner=" = ANY(", output_field=BooleanField()
    )
    unseen = Revision.objects.filter(named).exclude(pk__in=Revision.objects.visible_to(viewer).values("pk"))
    return Receipt.objects.annotate(hidden=Exists(unseen)).select_related("asker", "agent")


def _with_words(receipts: QuerySet[Receipt], words: str) -> QuerySet[Receipt]:
    with suppress(ValueError):
        name = uuid.UUID(words)
        return receipts.filter(Q(pk=name) | Q(conversation_id=name))
    shown = [Cast(Func(F("reply"), Value(path), function="jsonb_path_query_array"), TextField()) for path in _SHOWN]
    for word in words.split():
        escaped = json.dumps(word, ensure_ascii=False)[1:-1]
        matches = Q(question__icontains=word) | Q(shown__icontains=escaped)
        receipts = receipts.alias(shown=Concat(*shown)).filter(matches, Q(hidden=False))
    return receipts
