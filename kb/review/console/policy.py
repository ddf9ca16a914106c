"""The page on which an admin turns single-person mode on or off."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role
from kb.review.policy import set_single_person, single_person


@role_required(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def policy(request: SignedIn) -> HttpResponse:
    if request.method != "POST":
        return render(request, "console/policy.html", {"section": "admin", "single_person": single_person()})
    on = request.POST.get("single_person") == "on"
    set_single_person(on, actor=request.user)
    messages.success(request, f"Single-person mode is {'on' if on else 'off'}.")
    return redirect("console:policy")
