"""The bases of what is sent and what is given back."""

from typing import Any, Literal

from django import forms
from pydantic import BaseModel, ConfigDict, GetPydanticSchema, TypeAdapter

from kb.errors import Invalid

KindName = Literal["source", "document", "qa", "sql", "workflow", "agent"]


class Given(BaseModel):
    """A response, or a part of one. Every field is always there."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


def described_as(shape: Any) -> GetPydanticSchema:
    """For JSON that passes through untouched, because other code made it or will check it."""
    return GetPydanticSchema(get_pydantic_json_schema=lambda _, describe: describe(TypeAdapter(shape).core_schema))


def cleaned(form: forms.Form) -> dict[str, Any]:
    """The values of one of the console's forms, or its first error."""
    for field, messages in form.errors.items():
        raise Invalid(field, str(messages[0]))
    return form.cleaned_data
