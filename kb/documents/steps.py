"""A how-to question gets the whole run of steps, wherever the chunks happen to divide it."""

import re

from kb.documents.blocks import lines
from kb.documents.instructions import is_aimed_at_a_model
from kb.language.clauses import core_and_context
from kb.matching.terms import terms_of

LONGEST_STEPS = 4000
# Words that name nothing in particular.
_GENERAL = "steps procedure process instructions system unit product device equipment machine"
_STEP = re.compile(r"(?:step )?(\d{1,2})[.):]\s", re.IGNORECASE)


def run_of_steps(text: str, start: int, end: int) -> tuple[int, int] | None:
    """In a document's text, the numbered list that reaches into this stretch or that the stretch introduces."""
    offset = max(0, start - LONGEST_STEPS)
    spans = [(offset + a, offset + b) for a, b in lines(text[offset : end + LONGEST_STEPS])]
    numbers = [int(step[1]) if (step := _STEP.match(text, a, b)) else None for a, b in spans]
    for first in (i for i, number in enumerate(numbers) if number == 1):
        last = _last_step(text, spans, numbers, first)
        opens = first > 0 and text[spans[first - 1][1] - 1] == ":"
        run = spans[first - opens][0], spans[last][1]
        if last > first and run[0] < end and start < run[1]:
            # Half a procedure is worse than none, so one that cannot be quoted whole is not quoted.
            whole = run[1] - run[0] <= LONGEST_STEPS and not is_aimed_at_a_model(text[run[0] : run[1]])
            return run if whole else None
    return None


def names_the_section(question: str, section: str, passage: str) -> bool:
    """Whether the question has the heading's words, and adds nothing but a general object such as "the system"."""
    texts = (core_and_context(question)[0], section, passage, _GENERAL)
    asked, heading, held, general = ({t.key for t in terms_of(text, frozenset()) if t.counts} for text in texts)
    return bool(asked & heading - general) and asked <= heading | held | general


def _last_step(text: str, spans: list[tuple[int, int]], numbers: list[int | None], first: int) -> int:
    """Notes and sub-items between two steps belong to the run. A heading or another first step ends it."""
    last, number = first, 1
    for i in range(first + 1, len(spans)):
        indented = text[spans[i][0] - 1] in " \t"
        if numbers[i] == number + 1 and not indented:
            last, number = i, number + 1
        elif indented and last == i - 1:
            last = i
        elif not indented and (numbers[i] is not None or text[spans[i][0]] == "#"):
            break
    return last if number > 1 else first
