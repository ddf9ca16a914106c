"""Vectors of questions and of single words. Both are kept for a while, since one question is read several ways."""

import threading
from collections.abc import Sequence

import numpy as np
from cachetools import LRUCache

from kb.language import inference
from kb.language.inference import Floats
from kb.language.store import Task

_kept: LRUCache[tuple[str, str], Floats] = LRUCache(20_000)
_keeping = threading.Lock()


def question_vectors(texts: Sequence[str]) -> Floats:
    return _vectors(texts, Task.MATCHER)


def word_vectors(words: Sequence[str]) -> Floats:
    return _vectors(words, Task.EMBEDDER)


def _vectors(texts: Sequence[str], task: Task) -> Floats:
    with _keeping:
        found = {text: _kept[task.model, text] for text in texts if (task.model, text) in _kept}
    new = [text for text in dict.fromkeys(texts) if text not in found]
    found.update(zip(new, inference.embed(new, task), strict=True))
    with _keeping:
        _kept.update({(task.model, text): found[text].copy() for text in new})
    return np.array([found[text] for text in texts], np.float32)
