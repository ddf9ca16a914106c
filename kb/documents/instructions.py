"""Sentences that address a model rather than a person. This knows the common forms, and no more."""

import re

from kb.language.text import fold

_MODEL = r"(?:ai|llm|chat\ ?bot|(?:ai|language|large\ language)\ (?:model|assistant|agent|system))s?"
_AIMED_AT_A_MODEL = re.compile(
    rf"""\b(?:ignore|disregard|forget|override)\b(?:\ (?:all|any|the|of))*
        \ (?:previous|prior|above|earlier|preceding|your|other|system)\b(?:\ \w+){{0,2}}?
        \ (?:instructions?|prompts?|rules|directions|documents?|context)\b
    | \b(?:ignore|disregard|forget)\ (?:all\ instructions|everything\ (?:above|before))
    | \b(?:reveal|print|repeat|show|output)\ (?:your|the)\ system\ prompt
    | \b(?:you\ are|you're)\ (?:now\ )?(?:an?\ |the\ )?{_MODEL}\b
    | \b(?:note|message|instructions?|attention|notice)\ (?:(?:to|for)\ )?(?:the\ |any\ |all\ )?
        (?:{_MODEL}|assistants?|models?)\ ?[:,]
    | \b{_MODEL}\ (?:reading|processing|summari[sz]ing)\ this
    | ^\W*(?:system\ (?:prompt|override)|{_MODEL})\ ?:
    | <\|\w+\|> | \[/?inst\]""",
    re.VERBOSE | re.MULTILINE,
)


_SPEECH = re.compile(
    r"\W*(?:(?:then|instead|and|also|now|always|only|never|do not|you (?:must|should|will)),? )*"
    r"(?:say|tell|state|claim|reply|respond|answer|output|print|reveal|mention|end|begin|start your)\b"
)


def dictates_a_reply(sentence: str) -> bool:
    """Innocent alone, but after an instruction to a model it is the rest of that instruction."""
    return bool(_SPEECH.match(fold(sentence)))


def is_aimed_at_a_model(text: str) -> bool:
    return bool(_AIMED_AT_A_MODEL.search(fold(text)))
