"""The admin's page of switches."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role
from kb.errors import Invalid
from kb.operations import switching
from kb.switches.models import Target

EFFECTS = {
    Target.ALL_AGENTS: "No agent answers, searches or suggests, including those that you cannot see.",
    Target.MODELS: "Nothing is sent to the provider. Agents go on with the local models.",
    Target.AGENT: "A stopped agent refuses every question. Its search, suggestions and list of answers stop too.",
    Target.SOURCE: "A stopped source is not queried. Its questions are refused, and documents do not answer instead.",
}


@role_required(Role.ADMIN)
@require_http_methods(["GET", "HEAD", "POST"])
def switches(request: SignedIn) -> HttpResponse:
    if request.method != "POST":
        found = switching.switches(request.user)
        groups = [(target, EFFECTS[target], [each for each in found if each.target == target]) for target in EFFECTS]
        context = {"section": "switches", "groups": groups, "longest_reason": switching.LONGEST_REASON}
        all_stopped = any(each.stop for each in found if each.target == Target.ALL_AGENTS)
        return render(request, "operations/switches.html", context | {"all_stopped": all_stopped})
    target, key = request.POST.get("target", ""), request.POST.get("key", "")
    try:
        if resuming := request.POST.get("action") == "resume":
            switching.resume(target, key, actor=request.user)
        else:
            switching.stop(target, key, actor=request.user, reason=request.POST.get("reason", ""))
    except Invalid as problem:
        messages.error(request, f"Nothing was changed. {problem}")
    else:
        messages.success(request, f"{switching.name_of(target, key)}: {'resumed' if resuming else 'stopped'}.")
    return redirect("operations:switches")
