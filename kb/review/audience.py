"""Whether an answer may be passed on to a customer. It is advice to the asker: groups decide who is served."""

from typing import Literal

from django import forms

Audience = Literal["customer", "internal"]
AUDIENCES: dict[str, str] = {"internal": "Internal only", "customer": "Fit for customers"}


class AudienceField(forms.ChoiceField):
    def __init__(self) -> None:
        super().__init__(
            label="Audience",
            required=False,
            choices=list(AUDIENCES.items()),
            help_text="The answer tells askers whether they may pass it on to a customer.",
        )
