"""The chat model's plan: for each question one of the candidates that code allows, or none."""

import json
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from kb.language import chat
from kb.planner import candidates
from kb.planner.model_form import Choice, Given, form_for
from kb.planner.model_leeway import choices
from kb.planner.model_material import described, earlier_question
from kb.planner.model_rewriting import stands_in
from kb.planner.plan import MOST_STEPS, Candidate, Found, Memory, Standing
from kb.planner.reply import DOCUMENTS
from kb.planner.stock import Stock
from kb.planner.trace import Trace
from kb.review.scope import Scope
from kb.sql_templates.filling import Origin, Value

PROMPT = "planning.v1"


def plan(scope: Scope, stock: Stock, memory: Memory, everything: list[Found], trace: Trace) -> list[Found] | None:
    """Each question with the model's choice as the one that fits. None if the plan is unusable. Raises Unavailable."""
    if len(everything) > MOST_STEPS:
        return everything
    befores = [memory, *map(candidates.remember, everything)]
    questions = {f"q{i}": found for i, found in enumerate(everything, 1)}
    allowed = {
        name: {f"{name}c{i}": each for i, each in enumerate(choices(scope, stock, found, before), 1)}
        for (name, found), before in zip(questions.items(), befores, strict=False)
    }
    if not all(allowed.values()):
        trace.note("A question has no candidate that the guards allow, so the chat model is not asked to plan.")
        return everything
    try:
        steps = chat.ask(PROMPT, _material(scope, memory, questions, allowed), form_for(allowed)).value.steps
        fault = _fault(steps, questions, allowed, memory)
    except chat.Unreadable as failure:
        fault = str(failure)
    if fault:
        trace.note(f"The chat model's plan is unusable. {fault} The local planner takes over.")
        return None
    trace.note("The chat model planned.")
    chosen = {step.question: allowed[step.question].get(step.candidate or "") for step in steps}
    return [_with_choice(found, chosen[name], trace) for name, found in questions.items()]


def _material(
    scope: Scope, memory: Memory, questions: dict[str, Found], allowed: dict[str, dict[str, Candidate]]
) -> str:
    listed = [
        {
            "id": name,
            "question": found.ask.words,
            "read_as": found.reading,
            "candidates": [{"id": label, **described(each)} for label, each in allowed[name].items()],
        }
        for name, found in questions.items()
    ]
    material = {"today": f"{scope.today:%A %Y-%m-%d}", "earlier": earlier_question(memory), "questions": listed}
    return json.dumps(material, ensure_ascii=False)


def _fault(
    steps: list[Choice], questions: dict[str, Found], allowed: dict[str, dict[str, Candidate]], memory: Memory
) -> str | None:
    """Its words are never the model's, which nobody has checked."""
    if sorted(step.question for step in steps) != list(questions):
        return f"It has {len(steps)} steps, and not one for each question."
    said = "\n".join([memory.question, *(f"{found.ask.words}\n{found.reading}" for found in questions.values())])
    for step in (step for step in steps if step.candidate is not None):
        if (candidate := allowed[step.question].get(step.candidate or "")) is None:
            return "A step is not among the candidates."
        held = {value.name: value for value in candidate.step.filling.values} if candidate.step.filling else {}
        if not all(each.name in held and _agrees(each, held[each.name], said) for each in step.values):
            return "A value is not what the asker's words say."
        if {name for name, value in held.items() if value.origin == Origin.QUESTION} - {v.name for v in step.values}:
            return "It leaves out a value that the asker gave."
    return None


def _agrees(given: Given, value: Value, said: str) -> bool:
    """The model's value and words must be those that code reads. What is bound is code's reading."""
    quoted = all(stands_in(words, "\n".join([said, *value.words])) for words in given.words)
    whole = value.origin != Origin.QUESTION or all(stands_in(words, "\n".join(given.words)) for words in value.words)
    number = None if given.number is None else Decimal(str(given.number))
    days = (value.period.start, value.period.end - timedelta(days=1)) if value.period else (None, None)
    return quoted and whole and number == value.number and (given.first_day, given.last_day) in (days, (None, None))


def _with_choice(found: Found, choice: Candidate | None, trace: Trace) -> Found:
    if choice is not None and choice == found.chosen:
        return found
    others = [
        replace(each, standing=Standing.UNSURE) if each.standing == Standing.FITS else each
        for each in found.candidates
        if each.step.kind != DOCUMENTS and not (choice and each.step.revision_id == choice.step.revision_id)
    ]
    if choice is None:
        trace.note(f"The chat model finds that no candidate answers “{found.reading}”.")
        return replace(found, candidates=tuple(others))
    trace.note(f"The chat model chose {choice.key}. {choice.why}", choice.step.revision_id, kept=True)
    return replace(found, candidates=(replace(choice, standing=Standing.FITS), *others))
