from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.password_validation import password_validators_help_texts

from kb.accounts.attributes import attribute_lines, parse_attributes
from kb.accounts.browsers import place_of
from kb.accounts.lockout import PASSWORD_FORM, LockedOut, try_password
from kb.accounts.models import Group, Role, User
from kb.errors import Invalid, Problem

DUTIES = {
    Role.AUTHOR: "writes answers and adds documents",
    Role.REVIEWER: "approves, rejects and retires what others write",
    Role.ANALYST: "writes data sources and SQL templates",
    Role.AUDITOR: "reads the audit log",
    Role.ADMIN: "manages agents and users",
}


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {"invalid_login": "That user name and password do not match."}
    locked_out: LockedOut | None = None

    def clean(self) -> dict[str, Any]:
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if not (name and password):
            return self.cleaned_data
        assert self.request is not None
        holder = User.objects.people().filter(username__iexact=name).first()

        def is_right() -> bool:
            self.user_cache = authenticate(self.request, username=name, password=password)
            return self.user_cache is not None and self.user_cache.may_use_password

        try:
            if not try_password(name, holder, place_of(self.request, holder), is_right):
                raise self.get_invalid_login_error()
        except LockedOut as problem:
            self.locked_out = problem
            raise forms.ValidationError(str(problem)) from None
        return self.cleaned_data


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(user, data)
        self.fields["new_password1"].help_text = " ".join(password_validators_help_texts())
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""


class ChangePasswordForm(NewPasswordForm, PasswordChangeForm):
    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(user, data)
        self.fields["old_password"].label = "Current password"
        self.fields["old_password"].widget.attrs.pop("autofocus", None)

    def clean_old_password(self) -> str:
        given: str = self.cleaned_data["old_password"]
        try:
            if not try_password(self.user.username, self.user, PASSWORD_FORM, lambda: self.user.check_password(given)):
                raise forms.ValidationError(self.error_messages["password_incorrect"])
        except LockedOut as problem:
            raise forms.ValidationError(str(problem)) from None
        return given


class LinkForm(forms.Form):
    secret = forms.CharField(
        label="Your link",
        help_text="Paste the whole link that you were sent.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )

    def clean_secret(self) -> str:
        return str(self.cleaned_data["secret"]).rpartition("#")[2]


class EmailForm(forms.Form):
    email = forms.EmailField(
        label="Email address",
        required=False,
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
        help_text="You are told there when you have new notices. Leave it empty to get no mail.",
    )


class UserFilters(forms.Form):
    q = forms.CharField(
        label="Search",
        required=False,
        widget=forms.SearchInput({"placeholder": "Name, email or group"}),
        max_length=200,
    )
    role = forms.ChoiceField(required=False, choices=[("", "Any role"), *Role.choices])
    status = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Any status"),
            ("active", "Active"),
            ("invited", "Invited"),
            ("locked", "Locked out"),
            ("deactivated", "Deactivated"),
        ],
    )


class UserForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150, help_text="They sign in with it. It cannot change.")
    full_name = forms.CharField(max_length=150, required=False, help_text="Shown on what they write and approve.")
    email = forms.EmailField(label="Email address", required=False, max_length=254, help_text="For their notices.")
    roles = forms.MultipleChoiceField(
        choices=[(role.value, f"{role.label}: {duty}") for role, duty in DUTIES.items()],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="Everyone may ask questions. No role includes another.",
    )
    groups = forms.MultipleChoiceField(
        choices=lambda: list(Group.objects.values_list("name", "name")),
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="Groups decide which restricted agents and items they see.",
    )
    new_groups = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}), help_text="One name to a line.")
    attributes = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One to a line, like “states = NSW” or “clearance = confidential”. Repeat a name for more values.",
    )

    def __init__(self, data: Any = None, *, person: User | None = None) -> None:
        super().__init__(data)
        if person:
            del self.fields["username"]
            self.initial = {
                "full_name": person.full_name,
                "email": person.email,
                "roles": person.roles,
                "groups": [group.name for group in person.groups.all()],
                "attributes": attribute_lines(person.attributes),
            }

    def description(self) -> dict[str, Any]:
        """What `add_user` and `change_user` both take. May raise Invalid."""
        return {
            "full_name": self.cleaned_data["full_name"],
            "email": self.cleaned_data["email"] if "email" in self.data else self.initial.get("email", ""),
            "roles": self.cleaned_data["roles"],
            "groups": self.cleaned_data["groups"] + self._lines("new_groups"),
            "attributes": parse_attributes(self._lines("attributes")),
        }

    def show(self, problem: Problem) -> None:
        if isinstance(problem, Invalid) and problem.field in self.fields:
            self.add_error("new_groups" if problem.field == "groups" else problem.field, problem.message)
        else:
            self.add_error(None, str(problem))

    def _lines(self, name: str) -> list[str]:
        return [line for line in self.cleaned_data[name].splitlines() if line.strip()]
