"""Which column holds what, by the names that people and other products give them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from kb.language.text import fold

_NAMES = {
    "question": "question, q, query, user question, customer question, question text, faq, faq question, utterance, "
    "phrasing, main question, primary question, frequently asked question, frage, pregunta, pergunta, domanda, vraag, "
    "问题, 問題, 質問, 질문, вопрос",
    "questions": "questions, queries, faqs, utterances, phrasings, frequently asked questions, training phrases, "
    "fragen, preguntas",
    "more_questions": "alternative question, alternative questions, alternate question, alternate questions, "
    "alt question, alt questions, similar question, similar questions, other questions, alternatives, alternative, "
    "variant, variants, variation, variations, question variants, question variations, paraphrase, paraphrases, "
    "other phrasings, alternative phrasing, alternative phrasings, alternate phrasing, alternate phrasings, "
    "also asked as, other ways to ask",
    "answer": "answer, answers, a, response, responses, reply, answer text, approved answer, standard answer, "
    "faq answer, bot response, antwort, antworten, reponse, respuesta, resposta, risposta, antwoord, "
    "答案, 回答, 답변, ответ",
    "key": "key, item key, slug",
    "id": "id, qid, item id, faq id, question id, ref, reference",
    "pair": "qna id",
    "not_questions": "not questions, not question, not this question, not these questions, negative examples",
    "valid_from": "valid from, first day, start date, starts, start, effective, effective from, effective date, from",
    "valid_until": "valid until, valid to, valid through, last day, end date, ends, end, expires, expires on, expiry, "
    "expiry date, expiration, expiration date, effective to, effective until, until",
    "groups": "groups, group, only for these groups, only for, restricted to, visible to, access groups",
    "audience": "audience, fit for",
    "link": "link, url, source link, source url",
    "source": "source",
    "document": "source document, evidence document",
    "quote": "supporting words, evidence quote, quote",
    "version": "exported version",
    "context_only": "is context only",
}
_ROLES = {name.replace(" ", ""): role for role, names in _NAMES.items() for name in names.split(", ")}
ASKING = ("question", "questions", "more_questions")
_REPEATABLE = (*ASKING, "not_questions", "groups")

# The header of an export. A workbook that still has it is read to the byte, padding and all.
EXPORTED = (
    "Key",
    "Questions",
    "Answer",
    "Not this question",
    "Audience",
    "First day",
    "Last day",
    "Groups",
    "Source document",
    "Supporting words",
    "Link",
    "Exported version",
)


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    """Without case, marks, spacing or a remark in brackets."""
    return re.sub(r"[\W_]+", "", re.sub(r"\([^()]*\)", "", fold(name))) if len(name) < 80 else ""


def role_of(name: str) -> str | None:
    word = bare(name)
    numbered = _ROLES.get(word.rstrip("0123456789"))
    return _ROLES.get(word) or (numbered if numbered in (*_REPEATABLE, "answer") else None)


@dataclass(frozen=True)
class Header:
    names: list[str]
    roles: list[str | None]

    @property
    def from_azure(self) -> bool:
        return "pair" in self.roles or {"source", "metadata"} <= set(map(bare, self.names))

    def repeated(self) -> list[str]:
        """The names of the first columns that compete for one role."""
        for role in self.roles:
            if role and role not in (*_REPEATABLE, "id") and self.roles.count(role) > 1:
                return [name for name, other in zip(self.names, self.roles, strict=True) if other == role]
        return []


def header_of(names: list[str]) -> Header | None:
    roles = [role_of(name) for name in names]
    if "answer" not in roles or not any(role in ASKING for role in roles):
        return None
    # A single letter is a column's name only where nothing says it better.
    for letter, better in (("q", ASKING[:2]), ("a", ("answer",))):
        if any(role in better and bare(name) != letter for name, role in zip(names, roles, strict=True)):
            roles = [None if bare(name) == letter else role for name, role in zip(names, roles, strict=True)]
    return Header([name.strip() for name in names], roles)
