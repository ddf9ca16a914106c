"""Names, lists and limits as the asker reads them."""

from collections.abc import Sequence
from decimal import Decimal

from kb.sql_templates.reading.words import name_words
from kb.sql_templates.template import Parameter, ParameterType


def label(name: str) -> str:
    return " ".join(word.typed.lower() for word in name_words(name)) or name


def listed(things: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(things[:-1])} {joint} {things[-1]}" if len(things) > 1 else "".join(things)


def plain(number: Decimal) -> str:
    return f"{number:,f}"


def bounds(parameter: Parameter) -> str:
    kind = "a whole number" if parameter.type == ParameterType.INTEGER else "a number"
    if parameter.min is not None and parameter.max is not None:
        return f"{kind} from {parameter.min:,} to {parameter.max:,}"
    if parameter.min is not None:
        return f"{kind} of at least {parameter.min:,}"
    return kind if parameter.max is None else f"{kind} of at most {parameter.max:,}"


def request(name: str, parameter: Parameter) -> str:
    """Asks for a value that is missing."""
    if parameter.type == ParameterType.PERIOD:
        return f"For which {label(name)}? For example: last month, or this year."
    if parameter.type == ParameterType.VALUE:
        return f"Which {label(name)} do you mean?"
    return f"Which {label(name) if len(name) > 1 else 'number'} should I use? Please give {bounds(parameter)}."
