"""The local planner: a step for each question, or else the reply that says what is lacking."""

from kb.planner.plan import Candidate, Found, Plan, Standing
from kb.planner.reply import DOCUMENTS, Option, Outcome, Reason, Reply, refusal

MOST_OPTIONS = 3
NO_ANSWER = "I have no verified answer to that."


def choose(everything: list[Found]) -> Plan | Reply:
    chosen = [found.chosen for found in everything if found.chosen]
    gaps = [found for found in everything if not found.chosen]
    if not gaps:
        return Plan(tuple(dict.fromkeys(candidate.step for candidate in chosen)))
    if len(everything) == 1:
        return _gap(gaps[0])
    open_ones = [candidate for found in gaps for candidate in _offers(found)[:1]]
    lacking = " ".join(_lacking(found) for found in gaps)
    if not chosen:
        options = _options([*open_ones, *(candidate for found in gaps for candidate in _offers(found))])
        return Reply(Outcome.CLARIFY if options else Outcome.REFUSED, Reason.NO_VERIFIED_ANSWER, lacking, [], options)
    covered = " and ".join(_quoted(found) for found in everything if found.chosen)
    message = f"{lacking} I can answer {covered} if you ask for that alone."
    return Reply(Outcome.CLARIFY, Reason.PARTLY_COVERED, message, [], _options([*chosen, *open_ones]))


def _gap(found: Found) -> Reply:
    options = _options(_offers(found))
    match found.standing:
        case Standing.SUSPENDED:
            return refusal(Reason.SUSPENDED, "The approved answer to this is being reviewed, so I cannot give it now.")
        case Standing.NEEDS_VALUE:
            return Reply(Outcome.CLARIFY, Reason.MISSING_VALUE, found.candidates[0].message)
        case Standing.CANNOT_HONOUR:
            best = found.candidates[0]
            return refusal(Reason.SOURCE_FAILED if best.down else Reason.CANNOT_HONOUR, best.message)
        case Standing.UNSURE | Standing.FITS:
            message = "I am not sure what you mean. Is it one of these approved questions?"
            return Reply(Outcome.CLARIFY, Reason.UNSURE, message, [], options)
        case Standing.NEAR:
            message = f"{NO_ANSWER} These approved questions come closest."
            return Reply(Outcome.CLARIFY, Reason.NO_VERIFIED_ANSWER, message, [], options)
    return refusal(Reason.NO_VERIFIED_ANSWER, NO_ANSWER)


def _lacking(found: Found) -> str:
    if found.standing in (Standing.SUSPENDED, Standing.NEEDS_VALUE, Standing.CANNOT_HONOUR):
        return f"For {_quoted(found)}: {_gap(found).message}"
    return f"I have no verified answer to {_quoted(found)}."


def _quoted(found: Found) -> str:
    return f"“{found.ask.words.removeprefix('and ').strip(' ,.')}”"


def _offers(found: Found) -> list[Candidate]:
    return [each for each in found.candidates if each.standing in (Standing.FITS, Standing.UNSURE, Standing.NEAR)]


def _options(candidates: list[Candidate]) -> list[Option]:
    options: dict[int, Option] = {}
    for each in candidates:
        if each.step.kind != DOCUMENTS and each.step.revision_id:
            revision_id = each.step.revision_id
            options.setdefault(revision_id, Option(each.step.kind, each.key, each.question, revision_id))
    return list(options.values())[:MOST_OPTIONS]
