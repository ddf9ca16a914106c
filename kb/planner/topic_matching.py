"""Whether a question is on a topic that its agent declines. Local models alone decide."""

from collections.abc import Sequence
from dataclasses import dataclass

from kb.language.text import fold
from kb.review.topics import Topic


@dataclass(frozen=True)
class OnTopic:
    topic: Topic
    question: str
    why: str
    score: float | None = None


def on_topic(questions: Sequence[str], topics: Sequence[Topic]) -> OnTopic | None:
    for question in questions:
        for topic in topics:
            if fold(topic.name) in fold(question):
                return OnTopic(topic, question, "It names the topic.")
    return None
