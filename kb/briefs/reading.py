"""The value that a statement gives for a fact, by plain code and the extractive reader."""

from dataclasses import replace

from kb.briefs.facts import Fact
from kb.briefs.figures import Figure, Sort
from kb.briefs.statements import Statement
from kb.language.inference import read

# The reader's margins. Where code has found the fact's name beside a fitting figure, the reader only has a veto.
VETO, AGREES, SURE = -3.0, 0.0, 3.0


def speaks_of(fact: Fact, statement: Statement) -> bool:
    """By its own words, or by a heading above a figure of the right sort."""
    if fact.called(f"{statement.label}: {statement.text}"):
        return True
    under_heading = bool(fact.called(statement.passage.section)) and not statement.passage.table_header
    if fact.sort == Sort.TEXT:
        return under_heading or fact.is_partly_named_in(statement.text)
    return any(under_heading or fact.is_implied_by(each) for each in fact.figures(statement.text, statement.label))


def value_in(fact: Fact, statement: Statement) -> str:
    """Empty if it gives none clearly."""
    text, labelled = statement.text, fact.called(statement.label)
    if fact.sort == Sort.TEXT:
        if statement.passage.table_header:
            return text if labelled else ""
        start, end, margin = _ask(fact.called(text) or fact.name.lower(), statement)
        if start < 0 or margin < (AGREES if fact.called(f"{statement.passage.section}: {text}") else SURE):
            return ""
        # A few words could leave out a "not".
        return text if fact.is_denied_in(text) else text[start:end]
    figures = fact.figures(text, statement.label)
    if len(figures) == 1 and (labelled or (not figures[0].unit and fact.called(text))):
        return figures[0].words
    chosen = [each for each in figures if fact.is_stated_outright(each, text, statement.label)]
    chosen = chosen or [each for each in figures if reader_agrees(fact, statement, each)]
    if not chosen or (len(figures) > 1 and not fact.called(text)):
        return ""
    # With two that fit, as in "£40 a month or £400 a year", neither holds by itself.
    return replace(chosen[0], conditional=chosen[0].conditional or len(figures) > 1).words


def reader_agrees(fact: Fact, statement: Statement, figure: Figure) -> bool:
    called = fact.called(f"{statement.label}: {statement.text}")
    start, end, margin = _ask(called or fact.name.lower(), statement)
    least = VETO if called or fact.is_implied_by(figure) else AGREES
    return start < figure.end and figure.start < end and margin > least


def _ask(called: str, statement: Statement) -> tuple[int, int, float]:
    """Where the reader finds the answer, as offsets into the statement."""
    lead = f"{statement.label or statement.passage.section}: ".removeprefix(": ")
    (span,) = read(f"What is the {called}?", [lead + statement.text])
    return span.start - len(lead), span.end - len(lead), span.margin
