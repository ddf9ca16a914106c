"""The passages that a chat model may write from.

They are all of the document that prevailed. So what a weaker document says cannot enter the answer, and whoever may
read the citation may read all that was sent.
"""

from dataclasses import replace

from kb.documents.answering import RELEVANCE_WINDOW, Finding
from kb.documents.blocks import LIST_MARK, statements
from kb.documents.chunking import LONGEST, context
from kb.documents.citing import text_of
from kb.documents.instructions import is_aimed_at_a_model
from kb.documents.search import Passage
from kb.errors import Problem
from kb.language import chat
from kb.language.codes import find_codes
from kb.review.models import Revision


class NotWritten(Problem):
    """The quote is the answer. The message says why, for the trace."""


def evidence_for(question: str, finding: Finding, *, quote_only: bool) -> dict[str, Passage]:
    """By id. The first holds the quote that answers. Raises NotWritten."""
    quoted = finding.citations[0]
    if not chat.may_send(Revision.objects.values_list("sensitivity", flat=True).get(pk=quoted.revision_id)):
        raise NotWritten("The document is too sensitive to send to the chat model.")
    # A figure with no caption has only a description, which is not the document's own words.
    same = [each for each in finding.considered if each.revision_id == quoted.revision_id and each.text.strip()]
    home = next((each for each in same if each.start < quoted.focus[1] and quoted.focus[0] < each.end), None)
    if home is None or home.table_header or _has_list(quoted.quote):
        raise NotWritten("Lists, steps and table rows are given as they stand.")
    text = text_of(home)
    start, end = quoted.start, quoted.end
    if not quote_only and _is_prose_about(question, home):
        start, end = min(start, home.start), max(end, home.end)
    if _is_flagged(home, text):
        raise NotWritten("The passage is at or near an instruction to a model, so it was not sent.")
    others = [
        each
        for each in ([] if quote_only else same)
        if (each.end <= start or end <= each.start)
        and each.score >= home.score - RELEVANCE_WINDOW
        and _is_prose_about(question, each)
        and not _is_flagged(each, text)
    ]
    first = replace(home, start=start, end=end, text=text[start:end])
    return {f"E{number}": each for number, each in enumerate([first, *others], 1)}


def about(passage: Passage) -> str:
    return context(passage.title, passage.headings)


def _has_list(text: str) -> bool:
    return any(LIST_MARK.match(line) for line in text.split("\n"))


def _is_prose_about(question: str, passage: Passage) -> bool:
    """Models cannot tell BC-200 from BC-300, so a passage that names a sibling of the code asked for stays out."""
    held = find_codes(f"{passage.section}\n{passage.text}")
    asked = find_codes(question, {code.prefix for code in held})
    siblings = {code.name for code in held if any(code.prefix == each.prefix for each in asked)}
    return not (passage.table_header or _has_list(passage.text) or siblings - {code.name for code in asked})


def _is_flagged(passage: Passage, text: str) -> bool:
    """An instruction can begin in the passage before."""
    near = f"{about(passage)}\n{text[max(0, passage.start - LONGEST) : passage.end]}"
    return is_aimed_at_a_model(near) or any(is_aimed_at_a_model(near[start:end]) for start, end in statements(near))
