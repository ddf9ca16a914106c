"""What sort of answer a question seeks, as far as its form shows."""

import re
from functools import lru_cache

from kb.language.clauses import opens_question
from kb.language.english import AUXILIARIES
from kb.language.text import fold

_AUXILIARY = f"(?:{'|'.join(sorted(AUXILIARIES))})"
_FORMS = {
    "price": r"\bhow much (?:is|are|s|for|to)\b|\b(?:costs?|prices?|pricing|fees?|charges?|charged|expensive)\b",
    "amount": r"\bhow (?:many|much (?!is|are|s\b|for|to))|\b(?:limit|maximum|minimum|max|min|capacity|allowance)\b",
    "duration": r"\bhow (?:long|soon|quickly|fast|many (?:minutes|hours|days|weeks|months|years))\b"
    r"|\b(?:period|duration)\b",
    "frequency": r"\bhow (?:often|frequently)\b|\binterval\b",
    "time": rf"^(?:\w+ )?when\b|\bwhen {_AUXILIARY}\b|\b(?:what|which) (?:time|date|days?)\b"
    r"|\bhow (?:early|late)\b|\bdeadline\b",
    "method": rf"\bhow (?:{_AUXILIARY}|to)\b|\b(?:steps|process|procedure|instructions|way to)\b",
    "place": r"\bwhere\b",
    "person": r"^who(?:se|m)?\b|\bwho (?:is|are|do|does|can|should)\b",
    "reason": r"\bwhy\b|\bhow come\b",
    "whether": rf"^{_AUXILIARY}\b",
}


@lru_cache(maxsize=50_000)
def sought(question: str) -> frozenset[str]:
    text = fold(question).replace("'", " ")
    return frozenset(sort for sort, form in _FORMS.items() if re.search(form, text))


@lru_cache(maxsize=50_000)
def is_request(text: str) -> bool:
    """Whether the text asks for anything, as opposed to stating or naming something."""
    wishes = re.search(r"\?|\b(?:want|wanna|need|please|pls|plz|help|would like|looking for)\b", fold(text))
    return bool(wishes or sought(text)) or opens_question(text)
