"""The pages on which admins manage users."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from kb.accounts import actions, lockout
from kb.accounts.access import SignedIn, role_required
from kb.accounts.forms import UserFilters, UserForm
from kb.accounts.models import Group, Role, User
from kb.accounts.sign_in import link_address
from kb.errors import Problem

PAGE_SIZE = 50
NO_WAY_IN = Q(password__startswith=UNUSABLE_PASSWORD_PREFIX, subject="")
STATUSES = {
    "active": Q(is_active=True) & ~NO_WAY_IN,
    "invited": Q(is_active=True) & NO_WAY_IN,
    "locked": Q(is_active=True, locked_until__isnull=False),
    "deactivated": Q(is_active=False),
}


@role_required(Role.ADMIN)
@require_safe
def users(request: SignedIn) -> HttpResponse:
    filters = UserFilters(request.GET)
    people = _people().prefetch_related("groups").order_by(Lower("username"))
    people = people.filter(Q(put_away=None) | Q(is_active=True))  # not those of the removed demo
    if not filters.is_valid():
        people = people.none()
    if words := filters.cleaned_data.get("q"):
        members = Group.objects.filter(name__icontains=words).values("members")
        named = Q(username__icontains=words) | Q(full_name__icontains=words) | Q(email__icontains=words)
        people = people.filter(named | Q(pk__in=members))
    if role := filters.cleaned_data.get("role"):
        people = people.filter(roles__contains=[role])
    if status := filters.cleaned_data.get("status"):
        people = people.filter(STATUSES[status])
    page = Paginator(people, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "accounts/users.html", {"section": "users", "filters": filters, "page": page})


@role_required(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def add(request: SignedIn) -> HttpResponse:
    form = UserForm(request.POST or None)
    if form.is_valid():
        try:
            with transaction.atomic():
                person = actions.add_user(form.cleaned_data["username"], actor=request.user, **form.description())
                if settings.KB_PASSWORDS:
                    return _new_link(request, person)
            messages.success(request, f"Added {person}. They can sign in once the operator runs: kb user bind")
            return redirect("accounts:user", person.pk)
        except Problem as problem:
            form.show(problem)
    return render(request, "accounts/user_new.html", {"section": "users", "form": form})


@role_required(Role.ADMIN)
@require_http_methods(["GET", "POST"])
def change(request: SignedIn, user_id: int) -> HttpResponse:
    person = get_object_or_404(_people(), pk=user_id)
    form = UserForm(request.POST or None, person=person)
    if form.is_valid():
        try:
            person = actions.change_user(person, actor=request.user, **form.description())
        except Problem as problem:
            form.show(problem)
        else:
            messages.success(request, f"Saved. The changes to {person} hold from now.")
            return redirect("accounts:users")
    tokens = person.tokens.filter(revoked_at=None).order_by("-created_at")
    context = {"section": "users", "person": person, "form": form, "tokens": tokens, "claimed": _claimed_parts()}
    return render(request, "accounts/user.html", context)


@role_required(Role.ADMIN)
@require_POST
def issue_link(request: SignedIn, user_id: int) -> HttpResponse:
    try:
        return _new_link(request, get_object_or_404(User.objects.people(), pk=user_id))
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("accounts:user", user_id)


@role_required(Role.ADMIN)
@require_POST
def deactivate(request: SignedIn, user_id: int) -> HttpResponse:
    person = get_object_or_404(User.objects.people(), pk=user_id)
    try:
        actions.deactivate(person, actor=request.user)
    except Problem as problem:
        messages.error(request, str(problem))
    else:
        messages.success(request, f"{person} is deactivated. Their sign-ins, tokens and links have ended.")
    return redirect("accounts:user", user_id)


@role_required(Role.ADMIN)
@require_POST
def reactivate(request: SignedIn, user_id: int) -> HttpResponse:
    person = get_object_or_404(User.objects.people(), pk=user_id)
    actions.reactivate(person, actor=request.user)
    messages.success(request, f"{person} is active again. Their old tokens and links stay ended.")
    return redirect("accounts:user", user_id)


@role_required(Role.ADMIN)
@require_POST
def unlock(request: SignedIn, user_id: int) -> HttpResponse:
    person = get_object_or_404(User.objects.people(), pk=user_id)
    lockout.unlock(person, actor=request.user)
    messages.success(request, f"{person} is not locked out now.")
    return redirect("accounts:user", user_id)


def _people() -> QuerySet[User]:
    ends = lockout.lock_outs().filter(user=OuterRef("pk")).order_by("-ends_at").values("ends_at")
    return User.objects.people().annotate(locked_until=Subquery(ends[:1]))


def _claimed_parts() -> list[str]:
    if (oidc := settings.OIDC) is None:
        return []
    parts = {"full name": True, "roles": bool(oidc.roles), "groups": bool(oidc.groups_claim)}
    return [part for part, is_claimed in parts.items() if is_claimed] + list(dict(oidc.attributes))


def _new_link(request: SignedIn, person: User) -> HttpResponse:
    link, secret = actions.issue_link(person, actor=request.user)
    address = link_address(settings.KB_PUBLIC_URL or request.build_absolute_uri("/"), secret)
    context = {"section": "users", "person": person, "link": link, "address": address}
    return render(request, "accounts/link_issued.html", context)
