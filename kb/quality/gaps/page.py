"""One gap's page: its questions, and what can be done about them."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, refuse
from kb.accounts.models import Role
from kb.errors import Forbidden, Invalid, Problem
from kb.quality.gaps import actions
from kb.quality.gaps.forms import AnswerForm, suggested
from kb.quality.gaps.gathering import LONGEST_PHRASING
from kb.quality.gaps.lists import COUNTS, tenders_only, wordings_of
from kb.quality.gaps.models import Miss
from kb.review import kinds
from kb.review.console.finding import revision_url
from kb.review.content import UNSTORABLE
from kb.review.models import Item, Revision
from kb.review.scope import Scope, scope_for

WORDINGS_A_PAGE = 50
TURNS_A_PAGE = 10
DRAFTING = ("draft", "submit")


@tenders_only
@require_http_methods(["GET", "HEAD", "POST"])
def gap(request: SignedIn, gap_id: UUID) -> HttpResponse:
    misses = Miss.objects.visible_to(request.user).filter(gap=gap_id)
    latest = misses.select_related("agent", "turn").order_by("-disliked", "-asked_at").first()
    if latest is None:
        raise Http404
    scope = scope_for(request.user, latest.agent.key)
    action = request.POST.get("action", "") if request.method == "POST" else ""
    form = AnswerForm(
        request.POST if action in DRAFTING else None, actor=request.user, before={"groups": _groups(scope, misses)}
    )
    error, status = "", 200
    if request.method == "POST" and action != "find" and (action not in DRAFTING or form.is_valid()):
        try:
            return _act(request, gap_id, action, form)
        except Forbidden as problem:
            return refuse(request, str(problem))
        except Invalid as invalid:
            if action in DRAFTING and invalid.field != "wordings":
                form.show(invalid)
            else:
                error = invalid.message
        except Problem as problem:
            error, status = str(problem), 409
    if request.method == "POST" and not form.is_bound:
        typed = form.fields.keys() & request.POST.keys()
        for name in typed:
            form.initial[name] = request.POST.getlist(name) if name == "groups" else request.POST[name]
    context = _context(request, scope, misses, latest) | {"form": form, "error": error}
    return render(request, "gaps/gap.html", context, status=status)


def _act(request: SignedIn, gap_id: UUID, action: str, form: AnswerForm) -> HttpResponse:
    actor, wordings = request.user, [UNSTORABLE.sub("", each) for each in request.POST.getlist("wordings")]
    match action:
        case "draft" | "submit":
            revision = actions.draft_answer(gap_id, wordings, form.content(), actor=actor, submit=action == "submit")
            done = "Submitted for review." if action == "submit" else "Saved as a draft."
            messages.success(request, f"{done} Each asker is told once they can get the answer.")
            return redirect(revision_url(revision))
        case "phrase" | "rule-out":
            extend = actions.add_phrasings if action == "phrase" else actions.rule_out
            extend(gap_id, wordings, _item(request), actor=actor)
            messages.success(request, "Submitted for review.")
        case "case" | "case-refused":
            count = actions.store_cases(gap_id, wordings, _item(request) if action == "case" else None, actor=actor)
            messages.success(request, f"Stored {count} case{'s' * (count != 1)}.")
        case "dismiss":
            actions.dismiss(gap_id, wordings, actor=actor)
            messages.success(request, "Dismissed.")
        case "reopen":
            actions.reopen(gap_id, actor=actor)
            return redirect("gaps:gap", gap_id)
        case _:
            raise Invalid("action", "Choose one of the actions on this page.")
    return redirect("gaps:inbox")


def _item(request: SignedIn) -> Item:
    kind, _, key = UNSTORABLE.sub("", request.POST.get("item", "")).partition(":")
    if (revision := Revision.objects.visible_to(request.user).of(kind, key).first()) is None:
        raise Invalid("item", "Choose an item first.")
    return revision.item


def _groups(scope: Scope, misses: QuerySet[Miss]) -> list[str]:
    """Questions that only some staff could read start out as restricted in the draft."""
    rested = {pk for each in misses.values_list("rests_on", flat=True).distinct() for pk in each}
    restricted = Revision.objects.filter(pk__in=rested).exclude(groups=[]).order_by("pk")
    return restricted.values_list("groups", flat=True).first() or scope.agent.settings.groups


def _context(request: SignedIn, scope: Scope, misses: QuerySet[Miss], latest: Miss) -> dict[str, Any]:
    viewer, posted = request.user, request.method == "POST"
    wordings = list(wordings_of(misses.filter(state=Miss.State.OPEN))[: WORDINGS_A_PAGE + 1])
    for each in wordings:
        each["long"] = len(each["text"]) > LONGEST_PHRASING
        each["ticked"] = each["wording"] in request.POST.getlist("wordings") if posted else not each["long"]
    turns = misses.select_related("turn__feedback", "turn__conversation__asker", "revision__item").defer("embedding")
    page = Paginator(turns.order_by("-wants_person", "-disliked", "-asked_at"), TURNS_A_PAGE).get_page(
        request.GET.get("page")
    )
    readable = Revision.objects.visible_to(viewer).filter(pk__in=[miss.revision_id for miss in page])
    words = UNSTORABLE.sub("", request.POST.get("find", "")).strip()
    return {
        "section": "gaps",
        "agent": scope.agent,
        "title": wordings[0]["text"] if wordings else latest.question,
        "counts": misses.aggregate(count=Count("pk"), **COUNTS),
        "dismissed": misses.filter(state=Miss.State.DISMISSED).exists(),
        "wordings": wordings[:WORDINGS_A_PAGE],
        "more": len(wordings) > WORDINGS_A_PAGE,
        "page": page,
        "readable": set(readable.values_list("pk", flat=True)),
        "items": suggested(scope, latest, words) if wordings else [],
        "words": words,
        "picked": request.POST.get("item", ""),
        "drafts": viewer.has_role(*kinds.named(kinds.QA).writers),
        "phrases": any(viewer.has_role(*kinds.named(kind).writers) for kind in actions.PHRASED),
        "teaches": viewer.has_role(Role.AUTHOR, Role.ANALYST, *kinds.NOT_QUESTIONS.teachers),
    }
