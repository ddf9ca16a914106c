"""What to change, for a refusal that says only what is wrong."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from kb.sql_templates import grammar
from kb.sql_templates.layer import Engine, SourceContent

# Any other refusal already says what to write instead.
_ADVICE = {
    r"exactly one SELECT": "Keep one query that starts with SELECT or WITH, and remove the rest.",
    r"changes data|writes a table|lock rows": "Remove that part.",
    r"not valid \w+ SQL near": "Look just before that for a missing comma, parenthesis or keyword.",
    r"Say which is meant": "Put its table's name or alias before it, with a dot.",
    r"is not allowed in a template": "Write it another way, or put it in a view and list the view in the data source.",
    r"The SQL does not use": "Use it in a condition, or empty its name to remove the parameter.",
    r"is not among the parameters": "Add a row for it under Parameters.",
    r"^Without .*: ": "Untick it under “Columns that may be left out”, or change the SQL.",
    r"GROUP BY clause|only_full_group_by": "Add that column to GROUP BY, or put it inside SUM, MIN or MAX.",
}


def advice_for(refusal: str, layer: SourceContent) -> str:
    """Suggests only names in the layer, and says the same of a switched-off column as of one that is not there."""
    if unknown := re.match(r"The (table|column) (.+?) is not in the semantic layer", refusal):
        columns = (column for table in layer.tables.values() for column in table.columns)
        guess = _nearest(unknown[2].rpartition(".")[2], layer.tables if unknown[1] == "table" else columns)
        return f"{guess}Use a {unknown[1]} from the list, or switch it on in the data source and have that approved."
    if function := re.match(r"The function (\S+) is not on the list", refusal):
        guess = _nearest(function[1], grammar.FUNCTIONS[layer.engine])
        return f"{guess}Use another function, or put this one in a view and list the view in the data source."
    if refusal.startswith("A cast to"):
        instead = "For a date, write date(x). " if layer.engine == Engine.SQLITE else ""
        return f"{instead}The types allowed are {', '.join(sorted(grammar.TYPES[layer.engine]))}."
    return next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, refusal)), "")


def _nearest(written: str, names: Iterable[str]) -> str:
    best = process.extractOne(written, sorted(set(names)), scorer=fuzz.ratio, processor=str.lower, score_cutoff=70)
    if best and best[0] == written:
        return f"The layer has {written}, but not in the table that it is looked for in here. "
    return f"Did you mean {best[0]}? " if best else ""
