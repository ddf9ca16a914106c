"""The passage that an answer rests on, beside what its source says now, and drafting the answer again on that."""

import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from kb.accounts.access import SignedIn
from kb.accounts.models import User
from kb.curated_qa.content import LONGEST_ANSWER, Evidence, QAContent
from kb.curated_qa.sources import quoted_version, readable_layout, successor
from kb.documents.evidence import places
from kb.documents.surroundings import Surroundings, nearest, surroundings, unchanged_place
from kb.errors import Forbidden, Invalid, Problem
from kb.language.numbers import find_numbers
from kb.review import drafting, kinds
from kb.review.console.comparing import Run, differences
from kb.review.console.finding import find_revision, revision_url, staff_only
from kb.review.models import Publication, Revision
from kb.review.permissions import Action, obstacle

HIDDEN = "You may not read this version of the document."


@dataclass(frozen=True)
class Side:
    """One version's passage, or why there is none. `document` is set only if the viewer may read it."""

    document: Revision | None = None
    passage: Surroundings | None = None
    absence: str = ""

    @property
    def text(self) -> str:
        if self.passage is None:
            return ""
        # A passage from an FAQ quotes its own heading.
        lines = [re.sub(r"^#+ ", "", line) for line in self.passage.text.split("\n")]
        above = " › ".join(heading for heading in self.passage.headings if heading not in lines)
        return "\n".join(filter(None, [above, *lines]))


class Redraft(forms.Form):
    answer = forms.CharField(
        widget=forms.Textarea({"rows": 5}),
        strip=False,
        max_length=LONGEST_ANSWER,
        help_text="Change it to agree with the new passage. Askers get exactly this text.",
    )
    quote = forms.CharField(label="The words in the new version that support it", widget=forms.Textarea({"rows": 3}))
    document = forms.CharField(widget=forms.HiddenInput)


@staff_only
@require_http_methods(["GET", "HEAD", "POST"])
def passages(request: SignedIn, key: str, number: int) -> HttpResponse:
    revision = find_revision(request.user, kinds.QA, key, number)
    content, quoted = revision.read(QAContent), quoted_version(revision)
    if content.evidence is None or quoted is None:
        raise Http404
    old, new = _sides(request.user, quoted, content.evidence)
    initial = {
        "answer": content.answer,
        "quote": new.passage.quote if new.passage else "",
        "document": new.document.item.key if new.document else "",
    }
    form, code = Redraft(request.POST if request.method == "POST" else None, initial=initial), 200
    if form.is_valid():
        try:
            return _redraft(request, revision, form.cleaned_data)
        except Problem as problem:
            if isinstance(problem, Invalid):
                name = problem.field.removeprefix("evidence.")
                form.add_error(name if name in ("answer", "quote") else None, problem.message)
            else:
                form.add_error(None, str(problem))
                code = 403 if isinstance(problem, Forbidden) else 409
    both = old.passage and new.passage
    before, after = differences(old.text, new.text) if both else ((Run(old.text),), (Run(new.text),))
    context = {
        "section": "items",
        "revision": revision,
        "publication": Publication.objects.last_begun().filter(revision=revision).first(),
        "answer": content.answer,
        "sides": [("When it was written", old, before, False), ("Now", new, after, True)],
        "same": both and old.text == new.text,
        "unsupported": _unsupported(content.answer, new.text) if new.passage else [],
        "has_source": new.document is not None,
        "obstacle": _obstacle(revision, request.user),
        "pending": Revision.objects.visible_to(request.user).filter(pk=getattr(revision.item.open(), "pk", 0)).first(),
        "form": form,
    }
    return render(request, "upkeep/passages.html", context, status=code)


def _sides(viewer: User, quoted: Revision, evidence: Evidence) -> tuple[Side, Side]:
    current = _current(evidence.document)
    readable = Revision.objects.visible_to(viewer).filter(pk__in=[quoted.pk, (current or quoted).pk])
    may_read = set(readable.values_list("pk", flat=True))
    then = readable_layout(quoted) if quoted.pk in may_read else None
    place = next(places(then, evidence.quote), None) if then else None
    if then and place:
        old = Side(quoted, surroundings(then, place))
    else:
        old = Side(absence="This version’s text is no longer kept." if quoted.pk in may_read else HIDDEN)
    if current is None:
        return old, Side(absence="The document is no longer published.")
    now = readable_layout(current) if current.pk in may_read else None
    if now is None:
        return old, Side(absence=HIDDEN)
    # Without the old version there is nothing to search by: the nearest passage would give away what it said.
    if then is None or old.passage is None:
        return old, Side(current, absence="There is no old passage to look for. Open the document and choose one.")
    kept = unchanged_place(then, now, evidence.quote)
    if passage := surroundings(now, kept) if kept else nearest(now, old.passage):
        return old, Side(current, passage)
    return old, Side(current, absence="This version has nothing like the old passage.")


def _current(key: str) -> Revision | None:
    """The published version, or the document that stands in its place."""
    current, seen = Revision.objects.of(kinds.DOCUMENT, key).live().select_related("item").first(), {key}
    while (newer := successor(key)) and (key := newer.item.key) not in seen:
        current = newer
        seen.add(key)
    return current


def _obstacle(revision: Revision, actor: User) -> str | None:
    if not revision.publications.last_begun().exists():
        return "This is not the revision that was last published."
    return obstacle(Action.EDIT, revision, actor)


def _redraft(request: SignedIn, revision: Revision, typed: dict[str, Any]) -> HttpResponse:
    if reason := _obstacle(revision, request.user):
        raise Forbidden(reason)
    # Browsers send every line break as CR LF, whatever was stored.
    answer, quote = (typed[name].replace("\r\n", "\n") for name in ("answer", "quote"))
    if answer == revision.content["answer"].replace("\r\n", "\n"):
        answer = revision.content["answer"]
    evidence = {"document": typed["document"], "quote": quote}
    content = QAContent.parse(revision.content | {"answer": answer, "evidence": evidence})
    draft = drafting.edit(revision, content, actor=request.user, seen_hash=revision.content_hash)
    messages.success(request, "Drafted on the new passage. Submit it when it is right.")
    if numbers := _unsupported(answer, quote):
        messages.warning(request, f"The answer has {', '.join(numbers)}, which its supporting words lack.")
    return redirect(revision_url(draft))


def _unsupported(answer: str, passage: str) -> list[str]:
    known = {number.value for number in find_numbers(passage)}
    return list(
        dict.fromkeys(answer[each.start : each.end] for each in find_numbers(answer) if each.value not in known)
    )
