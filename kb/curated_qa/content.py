from datetime import date
from typing import Annotated

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from kb.review.audience import Audience
from kb.review.content import Content, Groups, Key, Listing, NotQuestions, Phrasings, Strict, Verbatim

LONGEST_ANSWER = 20_000


def _web_address(link: str) -> str:
    try:
        URLValidator(schemes=["http", "https"])(link)
    except ValidationError:
        raise ValueError("This should be a web address that starts with http:// or https://.") from None
    return link


class Evidence(Strict):
    document: Key
    quote: Verbatim


class QAContent(Content):
    questions: Phrasings
    not_questions: NotQuestions = []
    answer: Annotated[Verbatim, Field(max_length=LONGEST_ANSWER)]
    audience: Audience = "internal"
    valid_from: date | None = None
    valid_until: date | None = None
    groups: Groups = []
    evidence: Evidence | None = None
    link: Annotated[str, AfterValidator(_web_address)] | None = None  # a source that is kept elsewhere

    @field_validator("valid_until")
    @classmethod
    def _after_start(cls, until: date | None, info: ValidationInfo) -> date | None:
        if until and info.data.get("valid_from") and until < info.data["valid_from"]:
            raise ValueError("The last day is before the first.")
        return until

    def listing(self) -> Listing:
        return Listing(self.questions[0], tuple(self.groups), valid_from=self.valid_from, valid_until=self.valid_until)
