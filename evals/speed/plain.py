"""The same models through sentence-transformers and PyTorch, with no database, permissions, rules or audit log."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
import transformers
import yaml
from sentence_transformers import CrossEncoder, SentenceTransformer

from evals.speed.homes import AGENTS, SETS
from evals.speed.probe import Timing
from kb import settings

transformers.logging.disable_progress_bar()

# Countersign's own depths.
CANDIDATES, RERANKED, READ = 3, 8, 3


def same_calls(ours: Timing) -> Timing:
    """Sends each model what Countersign sent it, in the same calls. So it has Countersign's early exits for nothing."""
    return _timed(lambda: [_run(setting, inputs) for setting, inputs in ours.calls], ours)


def every_stage(layer: str, question: str, ours: Timing) -> Timing:
    """The obvious pipeline, in which each stage takes all that the one before passes on."""
    texts, vectors = _index(layer)
    return _timed(lambda: (_quote if layer == "documents" else _match)(question, texts, vectors), ours)


def _match(question: str, phrasings: list[str], vectors: Any) -> None:
    nearest = np.argsort(-vectors @ _run("KB_MATCHER", [[question]])[0])[:CANDIDATES]
    _run("KB_ENTAILMENT", [pair for i in nearest for pair in ([question, phrasings[i]], [phrasings[i], question])])


def _quote(question: str, passages: list[str], vectors: Any) -> None:
    nearest = np.argsort(-vectors @ _run("KB_EMBEDDER", [[question]])[0])[:RERANKED]
    scores = _run("KB_RERANKER", [[question, passages[i]] for i in nearest])
    best = [passages[i] for i in nearest[np.argsort(-scores)[:READ]]]
    spans = _run("KB_READER", [[question, passage] for passage in best])
    _run("KB_ENTAILMENT", [[passage, f"{question} {span}"] for passage, span in zip(best, spans, strict=True)])


def _timed(work: Callable[[], object], ours: Timing) -> Timing:
    """The source's query takes the same time whoever sends it, so Countersign's measure of it is added."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    wall, cpu = 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)
    return Timing(wall + ours.source_wall, cpu + ours.source_cpu, wall, cpu, ours.source_wall, ours.source_cpu)


@cache
def _index(layer: str) -> tuple[list[str], Any]:
    if layer == "documents":
        from kb.documents.models import Chunk

        setting, texts = "KB_EMBEDDER", [" ".join([*c.headings, c.table_header, c.text]) for c in Chunk.objects.all()]
    else:
        pack = yaml.safe_load((SETS / AGENTS[layer] / "pack.yaml").read_text())
        items = pack["qa" if layer == "qa" else "templates"]
        setting, texts = "KB_MATCHER", [text for item in items for text in item["questions"]]
    return texts, _run(setting, [[text] for text in texts])


def _run(setting: str, inputs: Sequence[Sequence[str]]) -> Any:
    model = _model(setting)
    if isinstance(model, SentenceTransformer):
        return model.encode([text for (text,) in inputs], normalize_embeddings=True, show_progress_bar=False)
    if isinstance(model, CrossEncoder):
        return model.predict([tuple(pair) for pair in inputs], show_progress_bar=False)
    reader, tokenizer = model
    batch = tokenizer(*map(list, zip(*inputs, strict=True)), padding=True, truncation=True, return_tensors="pt")
    with torch.inference_mode():
        starts, ends = (logits.argmax(dim=1) for logits in reader(**batch)[:2])
    return [tokenizer.decode(ids[a : b + 1]) for ids, a, b in zip(batch["input_ids"], starts, ends, strict=True)]


@cache
def _model(setting: str) -> Any:
    name = getattr(settings, setting)
    if setting in ("KB_EMBEDDER", "KB_MATCHER"):
        return SentenceTransformer(name, device="cpu")
    if setting == "KB_READER":
        # sentence-transformers has no class for extractive readers.
        reader = transformers.AutoModelForQuestionAnswering.from_pretrained(name).eval()
        return reader, transformers.AutoTokenizer.from_pretrained(name)
    return CrossEncoder(name, device="cpu")
