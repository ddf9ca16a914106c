import simplejson
from django.http import HttpResponse
from pydantic import BaseModel
from pydantic_core import to_jsonable_python


def json_response(given: BaseModel, status: int = 200, headers: dict[str, str] | None = None) -> HttpResponse:
    """A decimal stays a number with all its digits, where pydantic's own JSON would make text of it."""
    text = simplejson.dumps(given.model_dump(), use_decimal=True, ensure_ascii=False, default=to_jsonable_python)
    return HttpResponse(text.encode(errors="replace"), "application/json", status, headers=headers)
