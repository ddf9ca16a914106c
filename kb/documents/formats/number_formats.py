"""A stored number as its Excel format shows it. The workbook names no locale, so separators and names are English."""

import calendar
import math
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DATE_PART = re.compile(r"y+|m+|d+|h+|s+|\[(h+|m+|s+)\]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 (a workbook has no time zone)

Tokens = tuple[str, ...]


def shown(value: float, code: str, epoch: datetime = EPOCH) -> str:
    if not math.isfinite(value):
        return "#NUM!"
    tokens, signed = _section(value, _sections(code))
    if any(_DATE_PART.fullmatch(token) for token in tokens):
        try:
            return _moment(value, tokens, epoch)
        except OverflowError:
            return _general(value)
    if any(token.lower() in ("general", "@") for token in tokens):
        text = "".join(_general(abs(value)) if t.lower() in ("general", "@") else _literal(t) for t in tokens)
    elif re.search(r"[0#?]/[\d#?]", "".join(token[0] for token in tokens)):
        text = _fraction(abs(value), tokens)
    else:
        text = _number(Decimal(f"{abs(value):.15g}"), tokens)
    return f"-{text.strip()}" if signed and value < 0 and re.search("[1-9]", text) else text.strip()


def shown_text(value: str, code: str) -> str:
    last = _sections(code)[-1]
    if "@" not in last and len(_sections(code)) < 4:
        return value
    return "".join(value if token == "@" else _literal(token) for token in last)


@lru_cache(maxsize=1024)
def _sections(code: str) -> tuple[Tokens, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code[:255] or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(map(tuple, sections))


def _section(value: float, sections: tuple[Tokens, ...]) -> tuple[Tokens, bool]:
    """The part of a format that applies, and whether it leaves the minus sign to be added."""
    if len(sections) > 1 and "@" in sections[-1]:
        sections = sections[:-1]
    conditions = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    if any(conditions):
        for tokens, condition in zip(sections, conditions, strict=True):
            if condition is None or _COMPARE[condition[1]](value, float(condition[2])):
                return tokens, "-" not in map(_literal, tokens[:3]) and "(" not in map(_literal, tokens)
        return ("General",), True
    if value < 0 and len(sections) > 1:
        return sections[1], False
    return sections[2 if value == 0 and len(sections) > 2 else 0], True


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    match token[0]:
        case '"':
            return token[1:-1]
        case "\\":
            return token[1]
        case "_" | "*":
            return ""
        case "[":
            return token[2:-1].partition("-")[0] if token[1] == "$" else ""
    return token


def _general(value: float) -> str:
    number = Decimal(f"{value:.15g}")
    return f"{number:f}" if -10 < number.adjusted() < 21 else f"{number:E}"


def _number(number: Decimal, tokens: Tokens) -> str:
    number = number.scaleb(2 * tokens.count("%"))
    exponent = ""
    mark = next((i for i, token in enumerate(tokens) if token.lower() in ("e+", "e-")), None)
    if mark is not None:
        tokens, sign, rest = tokens[:mark], tokens[mark][1], tokens[mark + 1 :]
        point = tokens.index(".") if "." in tokens else mark
        step = max(1, sum(token in _DIGITS for token in tokens[:point]))
        places = sum(token in _DIGITS for token in tokens[point:])
        power = number.adjusted() // step * step if number else 0
        if _rounded(number.scaleb(-power), places) >= 10**step:
            power += step
        number = number.scaleb(-power)
        exponent = "E" + ("-" if power < 0 else sign.strip("-")) + _whole(str(abs(power)), rest)
    point = tokens.index(".") if "." in tokens else len(tokens)
    pattern = "".join("0" if token in _DIGITS else token if token in ",." else " " for token in tokens)
    # A comma between digits groups thousands, and one after them divides by a thousand.
    number = number.scaleb(-3 * sum(map(len, re.findall(r"(?<=0),+(?![0,])", pattern))))
    grouped = re.search("0,+0", pattern[:point]) is not None
    kept = ["" if token == "," and "0" in pattern[:i] else token for i, token in enumerate(tokens)]
    before, after = tuple(filter(None, kept[:point])), tuple(filter(None, kept[point + 1 :]))
    if "0" not in pattern:
        return "".join(map(_literal, tokens))
    whole, _, decimals = f"{_rounded(number, sum(token in _DIGITS for token in after)):f}".partition(".")
    text = _whole(whole.lstrip("0"), before, grouped)
    if point < len(tokens):
        digits = iter(decimals.rstrip("0"))
        text += "." + "".join(next(digits, t.strip("#?")) if t in _DIGITS else _literal(t) for t in after)
    return text + exponent


def _rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def _whole(digits: str, tokens: Tokens, grouped: bool = False) -> str:
    """Digits fill their places from the right, and the first place takes all that are left."""
    slots = [i for i, token in enumerate(tokens) if token in _DIGITS]
    pieces = ["" if token in _DIGITS else _literal(token) for token in tokens]
    if not slots:
        return "".join(pieces) + digits
    if "0" in tokens:
        digits = digits.zfill(sum(i >= tokens.index("0") for i in slots))
    marked = [d + "," if grouped and i and i % 3 == 0 else d for i, d in enumerate(reversed(digits))]
    for i, digit in enumerate(marked):
        slot = slots[max(0, len(slots) - 1 - i)]
        pieces[slot] = digit + pieces[slot]
    return "".join(pieces)


def _fraction(value: float, tokens: Tokens) -> str:
    places = [i for i, token in enumerate(tokens) if token in _DIGITS or token.isdecimal()]
    above, _, below = "".join(map(_literal, tokens[places[0] : places[-1] + 1])).partition("/")
    whole = int(value) if " " in above else 0
    if below.isdecimal() and int(below):
        top, bottom = int((value - whole) * int(below) + 0.5), int(below)
    else:
        top, bottom = Fraction(value - whole).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    if " " in above and top in (0, bottom):
        text = str(whole + top // bottom)
    else:
        text = f"{whole or ''} {top}/{bottom}".strip()
    return "".join([*map(_literal, tokens[: places[0]]), text, *map(_literal, tokens[places[-1] + 1 :])])


def _moment(value: float, tokens: Tokens, epoch: datetime) -> str:
    places = min(tokens.count("0"), 3)
    seconds, rest = divmod(round(abs(value) * 86400 * 10**places), 10**places)
    # Excel counts a 29 February 1900 that never was.
    moment = epoch + timedelta(days=epoch == EPOCH and value < 60, seconds=seconds)
    twelve = any(token.lower() in ("am/pm", "a/p") for token in tokens)
    parts = [i for i, token in enumerate(tokens) if _DATE_PART.fullmatch(token)]
    letters = " " + "".join(tokens[i].strip("[]")[0].lower() for i in parts) + " "
    decimals = iter(f"{rest:0{places}}")
    pieces = ["-" if value < 0 else ""]
    for i, token in enumerate(tokens):
        code = token.lower()
        if code in ("am/pm", "a/p"):
            pieces.append(token.split("/")[moment.hour >= 12])
        elif code == "0":
            pieces.append(next(decimals, "0"))
        elif i not in parts:
            pieces.append(_literal(token))
        elif code[0] == "[":
            pieces.append(str(seconds // {"h": 3600, "m": 60, "s": 1}[code[1]]).zfill(len(code) - 2))
        elif code in ("m", "mm") and (letters[parts.index(i)] == "h" or letters[parts.index(i) + 2] == "s"):
            pieces.append(str(moment.minute).zfill(len(code)))
        else:
            pieces.append(_date_part(moment, code, twelve))
    return "".join(pieces)


def _date_part(moment: datetime, code: str, twelve: bool) -> str:
    if code[0] == "y":
        return str(moment.year)[-2 if len(code) < 3 else 0 :]
    if code[0] in "md" and len(code) > 2:
        name = calendar.month_name[moment.month] if code[0] == "m" else calendar.day_name[moment.weekday()]
        return name[:3] if len(code) == 3 else name[0] if code == "mmmmm" else name
    hour = (moment.hour % 12 or 12) if twelve else moment.hour
    return str({"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[code[0]]).zfill(min(len(code), 2))
