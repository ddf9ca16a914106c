"""What each local model is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kb.language.store import Network, Task, network

Floats = NDArray[np.float32]

BATCH_TOKENS = 1024
LONGEST_SPAN = 40  # in tokens


@dataclass(frozen=True)
class Span:
    """Where a passage answers a question. A margin below zero means that the reader prefers "not here"."""

    start: int
    end: int
    margin: float


def embedder_name() -> str:
    """Store this beside each vector: vectors of different models cannot be compared."""
    return Task.EMBEDDER.model


def embed(texts: Sequence[str], task: Task = Task.EMBEDDER) -> Floats:
    """One unit vector a row."""
    if not texts:
        return np.zeros((0, 0), np.float32)
    vectors = np.stack([vector for _, vector in run(task, [(text,) for text in texts])])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)


def rerank(question: str, passages: Sequence[str]) -> list[float]:
    """A logit for each passage: the higher, the more it bears on the question."""
    return [float(row[0]) for _, row in run(Task.RERANKER, [(question, each) for each in passages])]


def entail(pairs: Sequence[tuple[str, str]]) -> Floats:
    """For each premise and hypothesis, a row of probabilities: entailment, neutral, contradiction."""
    if not pairs:
        return np.zeros((0, 3), np.float32)
    logits = np.stack([row for _, row in run(Task.ENTAILMENT, pairs)])
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    columns = [network(Task.ENTAILMENT).labels.index(label) for label in ("entailment", "neutral", "contradiction")]
    return np.asarray((weights / weights.sum(axis=1, keepdims=True))[:, columns], np.float32)


def read(question: str, passages: Sequence[str]) -> list[Span]:
    """The best span of each passage, as character offsets. Text past the model's 512 tokens is not read."""
    return [_best_span(*each) for each in run(Task.READER, [(question, each) for each in passages])]


def _best_span(encoding: Any, logits: Floats) -> Span:
    inside = np.flatnonzero([sequence == 1 for sequence in encoding.sequence_ids])
    if not len(inside):
        return Span(0, 0, -np.inf)
    scores = logits[inside, 0][:, None] + logits[inside, 1][None, :]
    length = inside[None, :] - inside[:, None]
    scores[(length < 0) | (length >= LONGEST_SPAN)] = -np.inf
    first, last = np.unravel_index(scores.argmax(), scores.shape)
    margin = float(scores[first, last] - logits[0].sum())
    return Span(encoding.offsets[inside[first]][0], encoding.offsets[inside[last]][1], margin)


def run(task: Task, inputs: Sequence[tuple[str, ...]]) -> list[tuple[Any, Floats]]:
    """For each text or pair of texts, its tokens and the model's output. All inference goes through here."""
    model = network(task)
    encodings = [model.tokenizer.encode(*texts) for texts in inputs]
    return list(zip(encodings, _batched(model, encodings), strict=True))


def _batched(model: Network, encodings: list[Any]) -> list[Floats]:
    """Batches texts of like length, since padding costs as much as text."""
    results: dict[int, Floats] = {}
    waiting = sorted(range(len(encodings)), key=lambda i: -len(encodings[i]))
    while waiting:
        width = len(encodings[waiting[0]])
        batch = [i for i in waiting[: max(1, BATCH_TOKENS // width)] if len(encodings[i]) >= 0.7 * width]
        waiting = waiting[len(batch) :]
        feed = {name: np.zeros((len(batch), width), np.int64) for name in ("attention_mask", "token_type_ids")}
        feed["input_ids"] = np.full((len(batch), width), model.padding, np.int64)
        for row, i in enumerate(batch):
            size = len(encodings[i])
            feed["input_ids"][row, :size] = encodings[i].ids
            feed["token_type_ids"][row, :size] = encodings[i].type_ids
            feed["attention_mask"][row, :size] = 1
        outputs = model.session.run(None, {name: feed[name] for name in model.inputs})[0]
        results.update(zip(batch, outputs, strict=True))
    return [results[i] for i in range(len(encodings))]
