"""Each claim beside its passage, with the three decisions."""

from dataclasses import dataclass

from django.contrib import messages
from django.db.models import F
from django.db.models.functions import Substr
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, role_required
from kb.briefs import reviewing
from kb.briefs.access import READERS, claims_of
from kb.briefs.changes import changes_to
from kb.briefs.forms import DecisionForm
from kb.briefs.models import Brief, Claim
from kb.briefs.views import SECTION, visible
from kb.documents.blocks import cells
from kb.documents.links import citation_url
from kb.errors import Invalid, Problem


@dataclass(frozen=True)
class Card:
    claim: Claim
    about: str
    before: str
    after: str
    header: list[str]
    row: list[tuple[str, bool]]  # for a table: each cell, and whether it is the evidence
    address: str
    change: str


@role_required(*READERS)
@require_http_methods(["GET", "HEAD", "POST"])
def review(request: SignedIn, pk: int) -> HttpResponse:
    brief, failed = visible(request, pk), None
    if request.method == "POST":
        form = DecisionForm(request.POST)
        if not form.is_valid():
            return HttpResponseBadRequest("The form is incomplete. Reload the page.")
        claim = get_object_or_404(brief.claims, pk=form.cleaned_data["claim"])
        action, seen = form.cleaned_data["action"], form.cleaned_data["seen"]
        typed = request.POST.get("reason" if action == "unsupported" else "value", "")
        try:
            if action == "unsupported":
                reviewing.mark_unsupported(claim, actor=request.user, seen=seen, reason=typed)
            else:
                reviewing.accept_claim(claim, actor=request.user, seen=seen, value=typed if action == "edit" else None)
        except Problem as problem:
            error = problem.message if isinstance(problem, Invalid) else str(problem)
            failed = {"claim": claim.pk, "action": action, "typed": typed, "error": error}
        else:
            return _onwards(request, brief)
    cards = _cards(brief, request)
    undecided = sum(card.claim.state == Claim.State.PROPOSED for card in cards)
    shown = {"brief": brief, "cards": cards, "failed": failed, "undecided": undecided}
    return render(request, "briefs/review.html", SECTION | shown)


def _onwards(request: SignedIn, brief: Brief) -> HttpResponse:
    if following := claims_of(brief).filter(state=Claim.State.PROPOSED).first():
        return redirect(reverse("briefs:review", args=[brief.pk], fragment=f"claim-{following.pk}"))
    messages.success(request, "Every claim is decided. Read the result, and accept the brief.")
    return redirect("briefs:brief", brief.pk)


def _cards(brief: Brief, request: SignedIn) -> list[Card]:
    passage = Substr("revision__stored_text__text", F("passage_start") + 1, F("passage_end") - F("passage_start"))
    claims = list(claims_of(brief).exclude(state=Claim.State.ERASED).annotate(passage=passage))
    changes, cards = changes_to(brief, claims, request.user), []
    for claim in claims:
        text = claim.passage or ""
        before, after = text[: claim.start - claim.passage_start], text[claim.end - claim.passage_start :]
        row = []
        if claim.table_header:
            left, right = cells(before.rpartition("\n")[2]), cells(after.partition("\n")[0])
            row = [*((each, False) for each in left), (claim.quote, True), *((each, False) for each in right)]
        address = reverse("documents:staff-file", args=[claim.revision_id])
        if claim.revision.item_id in changes.current:
            address = citation_url(brief.agent.key, claim.revision_id, claim.start, claim.end)
        about = f"{brief.facts[claim.fact][0]} of {brief.subjects[claim.subject][0]}"
        change = changes.claims.get(claim.pk, "")
        cards.append(Card(claim, about, before, after, cells(claim.table_header), row, address, change))
    return cards
