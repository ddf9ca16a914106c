from django import forms

from kb.accounts.models import TokenScope


class TokenForm(forms.Form):
    name = forms.CharField(required=False, max_length=100, help_text="What it is for, so that you know it later.")
    scopes = forms.MultipleChoiceField(
        label="What it may do",
        choices=TokenScope.choices,
        initial=[TokenScope.ASK.value],
        widget=forms.CheckboxSelectMultiple,
        help_text="It can never do more than your roles allow.",
        error_messages={"required": "Tick at least one."},
    )
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[(7, "In 7 days"), (30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        initial=90,
        coerce=int,
        empty_value=None,
        required=False,
    )
