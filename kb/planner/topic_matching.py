"""Whether a question is on a topic that its agent declines. Local models alone decide."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from kb.language import inference
from kb.language.clauses import clauses, has_substance
from kb.language.text import fold, plain, stem
from kb.matching.vectors import question_vectors
from kb.review.topics import Topic

# Likeness to the middle of a topic's name and examples, or to one of them, that is enough by itself.
LIKE_ALL, LIKE_ONE = 0.62, 0.75
# From this likeness up, the entailment model is asked whether the question is about the topic.
NEAR, ENTAILED = 0.3, 0.8
MOST_ENTAILMENTS = 12

_AND = re.compile(r",? (?:and|plus|as well as|&) |; ", re.IGNORECASE)


@dataclass(frozen=True)
class OnTopic:
    topic: Topic
    question: str
    why: str
    score: float | None = None


def on_topic(message: str, topics: Sequence[Topic], is_approved: Callable[[str], bool]) -> OnTopic | None:
    """A topic's own words always count. A model's guess gives way where an approved item answers the question."""
    if not topics:
        return None
    # An innocent question beside it would water a question down, so each is judged alone.
    parts = {each.text: _halves(each.text) for each in clauses(message)} or {message: []}
    pieces = list(dict.fromkeys(piece for whole, halves in parts.items() for piece in (whole, *halves)))
    if found := next(_in_so_many_words([*pieces, message], topics), None):
        return found
    approved = cache(is_approved)
    for guess in _guesses([piece for piece in pieces if has_substance(piece)] or [message], topics):
        wholes = [whole for whole, halves in parts.items() if guess.question in halves]
        if not any(map(approved, (guess.question, *wholes, *parts.get(guess.question, ())))):
            return guess
    return None


def _halves(question: str) -> list[str]:
    halves = _AND.split(question)
    return halves if len(halves) > 1 else []


def _stems(text: str) -> str:
    words = re.findall(r"\w+", fold(text))
    return f" {' '.join(map(stem, words))} "


def _in_so_many_words(pieces: list[str], topics: Sequence[Topic]) -> Iterator[OnTopic]:
    names = [_stems(topic.name) for topic in topics]
    examples = [set(map(plain, topic.examples)) for topic in topics]
    for piece in pieces:
        stems = _stems(piece)
        for topic, name, own in zip(topics, names, examples, strict=True):
            if name in stems:
                yield OnTopic(topic, piece, "It names the topic.")
            elif plain(piece) in own:
                yield OnTopic(topic, piece, "It is one of the topic's examples.")


def _guesses(pieces: list[str], topics: Sequence[Topic]) -> Iterator[OnTopic]:
    asked, near = question_vectors(pieces), []
    for topic in topics:
        own = question_vectors([topic.name, *topic.examples])
        middle = own.mean(axis=0) / np.linalg.norm(own.mean(axis=0))
        for piece, to_all, to_one in zip(pieces, asked @ middle, (asked @ own.T).max(axis=1), strict=True):
            likeness = float(max(to_all, to_one))
            if to_all >= LIKE_ALL or to_one >= LIKE_ONE:
                yield OnTopic(topic, piece, "It means much the same as the topic or its examples.", likeness)
            elif likeness >= NEAR:
                near.append((likeness, piece, topic))
    near = sorted(near, key=lambda each: -each[0])[:MOST_ENTAILMENTS]
    verdicts = inference.entail([(piece, f"This question is about {topic.name.lower()}.") for _, piece, topic in near])
    for (_, piece, topic), (entailed, *_) in zip(near, verdicts, strict=True):
        if entailed >= ENTAILED:
            yield OnTopic(topic, piece, "The entailment model finds that it is about the topic.", float(entailed))
