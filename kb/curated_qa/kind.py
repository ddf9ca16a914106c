"""Approved Q&A as a kind of item."""

from datetime import date
from typing import Any

from django import forms
from django.utils.dateformat import format as format_date

from kb.accounts.models import Role
from kb.curated_qa.content import LONGEST_ANSWER, Evidence, QAContent
from kb.curated_qa.proposing.flagging import flag_numbers
from kb.curated_qa.sources import broken_evidence
from kb.documents.evidence import locate
from kb.errors import Invalid
from kb.jobs.queue import Progress
from kb.matching.index import index_phrasings
from kb.review import kinds
from kb.review.audience import AUDIENCES, AudienceField
from kb.review.item_form import DayField, GroupsField, ItemForm, LinesField, NotQuestionsField
from kb.review.kinds import NOT_QUESTIONS, Fact, Kind, Reference
from kb.review.models import Dependency, Revision
from kb.review.references import hidden_from

# Stands in a form for evidence that its editor may not read. No key looks like it.
KEPT = "*"


class QAForm(ItemForm):
    questions = LinesField(help_text="One way of asking to a line. Askers are shown the first.")
    not_questions = NotQuestionsField()
    answer = forms.CharField(
        widget=forms.Textarea({"rows": 6}),
        strip=False,
        max_length=LONGEST_ANSWER,
        help_text="Askers get exactly this text.",
    )
    audience = AudienceField()
    valid_from = DayField(label="First day")
    valid_until = DayField(label="Last day", help_text="Both days count, in the agent's time zone.")
    groups = GroupsField()
    evidence_document = forms.ChoiceField(label="Source document", required=False)
    evidence_quote = forms.CharField(
        label="The words in it that support the answer",
        widget=forms.Textarea({"rows": 2}),
        required=False,
        help_text="If a new version of the document drops them, this answer is suspended.",
    )
    link = forms.CharField(label="Link to a source kept elsewhere", required=False, widget=forms.URLInput)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        documents = Revision.objects.of(kinds.DOCUMENT).visible_to(self.actor).order_by("item_id", "-number")
        titles = dict(documents.distinct("item_id").values_list("item__key", "title"))
        if (evidence := self.before.get("evidence")) and hidden_from(
            self.actor, [_reference(Evidence.parse(evidence))]
        ):
            titles[KEPT] = "A document that you may not read"
            self.initial = {**self.initial, "evidence_document": KEPT, "evidence_quote": ""}
        field = self.fields["evidence_document"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "None"), *sorted(titles.items(), key=lambda pair: pair[1])]

    def initial_from(self, content: dict[str, Any]) -> dict[str, Any]:
        return content | {f"evidence_{name}": value for name, value in content.get("evidence", {}).items()}

    def content(self) -> dict[str, Any]:
        content = super().content()
        # Browsers send every line break as CR LF, whatever was typed or stored.
        answer, before = content["answer"].replace("\r\n", "\n"), self.before.get("answer", "")
        content["answer"] = before if answer == before.replace("\r\n", "\n") else answer
        evidence = {
            name: content.pop(f"evidence_{name}") for name in ("document", "quote") if f"evidence_{name}" in content
        }
        if evidence.get("document") == KEPT:
            if "quote" in evidence:
                raise Invalid("evidence.quote", "You may not read this document. Leave this empty, or choose another.")
            evidence = self.before["evidence"]
        return content | {"evidence": evidence or None}

    def show(self, error: Invalid) -> None:
        super().show(Invalid("evidence.document", error.message) if error.field == "evidence" else error)


def references(content: QAContent) -> list[Reference]:
    return [_reference(content.evidence)] if content.evidence else []


def _reference(evidence: Evidence) -> Reference:
    return Reference(kinds.DOCUMENT, evidence.document, evidence.quote, "evidence")


def validate(key: str, content: QAContent) -> None:
    if content.evidence:
        document = Revision.objects.upcoming(kinds.DOCUMENT, content.evidence.document)
        if document is None:
            raise Invalid("evidence.document", f"There is no document {content.evidence.document!r} in use.")
        if locate(document, content.evidence.quote) is None:
            raise Invalid("evidence.quote", "These words are not in the document.")


def render(content: QAContent) -> list[Fact]:
    cited = _reference(content.evidence) if content.evidence else None
    return [
        Fact("Questions", "\n".join(content.questions)),
        Fact("Not this question", "\n".join(content.not_questions)),
        Fact("Answer", content.answer),
        Fact("Audience", AUDIENCES[content.audience]),
        Fact("First day", _day(content.valid_from)),
        Fact("Last day", _day(content.valid_until)),
        Fact("Only for these groups", ", ".join(content.groups)),
        Fact("Source document", cited.key if cited else "", reveals=cited),
        Fact("Supporting words", cited.detail if cited else "", reveals=cited),
        Fact("Link", content.link or ""),
    ]


def index(revision: Revision, progress: Progress) -> None:
    content = revision.read(QAContent)
    index_phrasings(revision, content.questions)
    flag_numbers(revision)
    if content.evidence:
        document = Revision.objects.upcoming(kinds.DOCUMENT, content.evidence.document)
        place = locate(document, content.evidence.quote) if document else None
        if document is None or place is None:
            raise Invalid("evidence.quote", "These words are not in the document.")
        Dependency.objects.create(
            revision=revision,
            on=document.item,
            quote=content.evidence.quote,
            quoted=document,
            start=place.start,
            end=place.end,
        )


def _day(day: date | None) -> str:
    return format_date(day, "j F Y") if day else ""


KIND = Kind(
    name=kinds.QA,
    label="Q&A item",
    plural="Q&A items",
    writers=(Role.AUTHOR,),
    schema=QAContent,
    form=QAForm,
    validate=validate,
    render=render,
    index=index,
    recheck=broken_evidence,
    references=references,
    lesson=NOT_QUESTIONS,
)
