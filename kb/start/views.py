"""The one page. Each of its forms names its step, and leads back to the page."""

import re
from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn, role_required
from kb.accounts.models import Role
from kb.errors import Problem
from kb.review import policy
from kb.review.agents import AgentSettings
from kb.review.models import Revision, State
from kb.start import removing, setting_up, sweeping, taking
from kb.start.forms import AccountForm, AgentForm, FilesForm, StepForm
from kb.start.standing import PAGE_SIZE, standing

_CHOICE = re.compile(r"([0-9]{1,18}):([0-9a-f]{64})")


@role_required(Role.ADMIN)
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: SignedIn) -> HttpResponse:
    forms = {
        "account": AccountForm(),
        "agent": AgentForm(initial={"alone": policy.single_person()}),
        "files": FilesForm(),
    }
    if request.method == "POST":
        if (step := request.POST.get("step", "")) not in STEPS:
            return HttpResponseBadRequest("This page has no such step.")
        form = forms[step] = type(forms.get(step, StepForm()))(request.POST, request.FILES)
        try:
            if form.is_valid():
                STEPS[step](request, form)
                return redirect("start:start")
        except Problem as problem:
            if not form.fields:
                messages.error(request, str(problem))
                return redirect("start:start")
            form.show(problem)
    shown = standing(request.user, request.GET)
    return render(request, "start/start.html", shown | {"section": "start", "forms": forms})


def _account(request: SignedIn, form: StepForm) -> None:
    given = form.cleaned_data
    user = setting_up.open_account(given["username"], given["full_name"], given["password"], actor=request.user)
    login(request, user)
    messages.success(request, f"You are now signed in as {user.username}.")


def _roles(request: SignedIn, form: StepForm) -> None:
    setting_up.take_roles(actor=request.user)


def _agent(request: SignedIn, form: StepForm) -> None:
    if setting_up.own_agent(request.user):
        raise Problem("You have already named your agent.")
    settings = AgentSettings.parse({name: form.cleaned_data[name] for name in ("name", "mode", "timezone")})
    setting_up.create_agent(settings, actor=request.user, alone=form.cleaned_data["alone"])


def _alone(request: SignedIn, form: StepForm) -> None:
    setting_up.work_alone(request.POST.get("seen_hash", ""), actor=request.user)


def _files(request: SignedIn, form: StepForm) -> None:
    sheet, documents = form.cleaned_data["sheet"], form.cleaned_data["documents"] or []
    taken = taking.take(
        (sheet.name, sheet) if sheet else None,
        [(file.name, file) for file in documents],
        agent=_published_agent(request).item.key,
        actor=request.user,
    )
    for name, cause in taken.failures:
        messages.error(request, f"{name} was not taken. {cause}")
    if taken.drafts or taken.documents:
        answers, files = (
            f"{taken.drafts} answer{pluralize(taken.drafts)}",
            f"{taken.documents} document{pluralize(taken.documents)}",
        )
        messages.success(request, f"Took {answers} and {files}. Check them in step 4.")
    for note in taken.notes:
        messages.warning(request, note)
    if taken.unchanged:
        messages.info(request, f"{taken.unchanged} file{pluralize(taken.unchanged)} held nothing new.")


def _sweep(request: SignedIn, form: StepForm) -> None:
    chosen = [match for value in request.POST.getlist("chosen") if (match := _CHOICE.fullmatch(value))]
    if len(chosen) > PAGE_SIZE:
        raise Problem(f"Tick up to {PAGE_SIZE} at once.")
    seen = [(int(match[1]), match[2]) for match in chosen]
    sweeping.start(seen, actor=request.user, approves=request.POST["step"] == "approve")


def _remove(request: SignedIn, form: StepForm) -> None:
    removal = removing.remove_demo(actor=request.user)
    said = f"The demo is removed: {removal.items} items are retired, and {removal.users} sign-ins are deactivated."
    kept = f" Your own content uses {removal.kept} of its items, which stay{pluralize(removal.kept, 's,')}."
    messages.success(request, said + (kept if removal.kept else ""))


def _published_agent(request: SignedIn) -> Revision:
    agent = setting_up.own_agent(request.user)
    if agent is None or agent.state != State.APPROVED:
        raise Problem("Your agent must be published before it can take files.")
    return agent


STEPS: dict[str, Callable[[SignedIn, StepForm], None]] = {
    "account": _account,
    "roles": _roles,
    "agent": _agent,
    "alone": _alone,
    "files": _files,
    "submit": _sweep,
    "approve": _sweep,
    "remove": _remove,
}
