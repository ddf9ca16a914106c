"""The JSON that Azure question answering, QnA Maker, QnABot and Dify export, and plain lists of pairs."""

import json
from collections.abc import Iterator
from typing import Any

from kb.curated_qa.sheets import rows
from kb.curated_qa.sheets.columns import ASKING, bare, role_of
from kb.curated_qa.sheets.rows import Row
from kb.curated_qa.sheets.tables import MOST_ROWS, TOO_MANY_ROWS, Cell, Notes, Place, quoted
from kb.curated_qa.sheets.values import tidy
from kb.errors import Problem

_LISTS = ("assets", "qnas", "qnadocuments", "qnalist", "qna", "data", "value", "items", "faqs", "faq")
_LOSSES = {
    "metadata": rows.METADATA,
    "activelearningsuggestions": rows.SUGGESTIONS,
    "alternatequestionclusters": rows.SUGGESTIONS,
    "clientfiltervalues": rows.CLIENT_FILTER,
    "alt": "QnABot's Markdown and spoken answers are not carried over, only its plain ones",
    "t": "QnABot's topics are not carried over",
    "r": "QnABot's response cards and buttons are not carried over",
    "l": "QnABot's Lambda hooks are not carried over, so these answers are now fixed text",
    "sa": "QnABot's session attributes are not carried over",
    "conditionalchaining": "QnABot's chaining rules are not carried over",
    "elicitresponse": "QnABot's requests for a response are not carried over",
}
_BOOKKEEPING = ("type", "enabled", "quniqueterms", "lastupdateddatetime", "createdat", "updatedat", "hitcount")


def read_json(text: str, notes: Notes) -> Iterator[Row]:
    values = _values(text)
    records = _records(values[0][1], notes) if len(values) == 1 else None
    if records is None:
        placed = [(Place(line, unit="line"), value) for line, value in values]
    else:
        placed = [(Place(number, unit="entry"), value) for number, value in enumerate(records, 1)]
    if len(placed) > MOST_ROWS:
        raise Problem(TOO_MANY_ROWS)
    for place, record in placed:
        if not isinstance(record, dict):
            yield Row(place, [], "", fault="It is not a question with its answer.")
        elif row := _row(place, record, notes):
            yield row


def _values(text: str) -> list[tuple[int, Any]]:
    """Each value with the line that it starts on. Numbers stay as they were written."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
    values: list[tuple[int, Any]] = []
    line, counted, at = 1, 0, 0
    while len(values) <= MOST_ROWS:
        while text[at : at + 1].isspace() or text[at : at + 1] == "\ufeff":
            at += 1
        if at == len(text):
            break
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise Problem(f"Line {error.lineno} is not valid JSON: {error.msg} (column {error.colno}).") from None
        except RecursionError:
            raise Problem(f"Line {line} starts JSON that is nested too deeply.") from None
        values.append((line, value))
    return values


def _records(value: Any, notes: Notes) -> list[Any] | None:
    while isinstance(value, dict):
        named = {bare(name): inner for name, inner in value.items()}
        if named.get("synonyms"):
            notes.add("Azure's synonyms are not carried over. Add them to the agent's glossary")
        value = next((named[name] for name in _LISTS if isinstance(named.get(name), dict | list)), None)
    return value if isinstance(value, list) else None


def _row(place: Place, record: dict[str, Any], notes: Notes) -> Row | None:
    named = {bare(name): value for name, value in record.items()}
    if "messages" in named:
        return _exchange(place, named["messages"])
    if "qid" in named and named.get("type", "qna") != "qna":
        notes.add("QnABot's quizzes, slot types and text passages were left out", place)
        return None
    if named.get("enabled") is False:
        notes.add("Disabled entries were left out", place)
        return None
    dialog = named.get("dialog") or named.get("context")
    if isinstance(dialog, dict):
        notes.add(rows.MARKDOWN)
        dialog = {bare(name): value for name, value in dialog.items()}
        if dialog.get("iscontextonly"):
            notes.add(rows.CONTEXT_ONLY, place)
            return None
        if dialog.get("prompts"):
            notes.add(rows.PROMPTS, place)
    row = Row(place, [], "")
    for name, value in record.items():
        word = bare(name)
        # Dify calls the question of a segment its content.
        role = "question" if word == "content" else role_of(name)
        texts = _texts(value)
        if role in ASKING and texts is not None:
            row.questions += filter(None, map(tidy, texts))
        elif role == "answer" and texts is not None and len(texts) <= 1 and not row.answer:
            row.answer = "".join(texts)
        elif word == "evidence" and isinstance(value, dict):
            row.cells |= {part: Cell(str(value.get(part) or "")) for part in ("document", "quote")}
        elif role and role != "answer" and texts is not None:
            role = "pair" if role == "id" and word != "qid" and "questions" in named else role
            row.cells[role] = Cell("\n".join(texts) + "\n" * isinstance(value, list))
        elif role and role != "source":
            row.fault = f"{quoted(name)} should be {'one text' if role == 'answer' else 'text'}."
        elif word in _LOSSES and _holds_anything(value):
            notes.add(_LOSSES[word], place)
        elif word not in (*_BOOKKEEPING, "dialog", "context") and _holds_anything(value):
            notes.add(f"The field {quoted(name)} is not carried over")
    return row


def _texts(value: Any) -> list[str] | None:
    values = value if isinstance(value, list) else [] if value is None else [value]
    values = [each.get("q") if isinstance(each, dict) else each for each in values]
    return values if all(isinstance(each, str) for each in values) else None


def _holds_anything(value: Any) -> bool:
    return any(value.values()) if isinstance(value, dict) else bool(value)


def _exchange(place: Place, messages: Any) -> Row:
    match messages:
        case [*before, {"role": "user", "content": str(question)}, {"role": "assistant", "content": str(answer)}] if (
            all(isinstance(each, dict) and each.get("role") == "system" for each in before)
        ):
            return Row(place, [tidy(question)] if tidy(question) else [], answer)
    return Row(place, [], "", fault="Its messages are not one question and then one answer.")
