"""Downloads models and exports them to ONNX. `store` runs this as a process: SETTING MODEL FOLDER, repeated."""

import json
import shutil
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import onnxruntime
import torch
import transformers
from sentence_transformers import CrossEncoder, SentenceTransformer

from kb.language import tuning
from kb.language.revisions import REVISIONS

EMBEDDERS = ("KB_EMBEDDER", "KB_MATCHER")
SAMPLES = ["How long is the warranty?", "A longer sentence, so that the sample batch needs some padding."]
OTHER_SAMPLES = [
    "Short.",
    "What is in the box?",
    "The export must hold for any size of batch and any length of text.",
]


class Graph(torch.nn.Module):  # type: ignore[misc]
    """A model as a function of positional tensors with one result, which is what the exporter traces."""

    def __init__(self, model: Any, names: list[str], output: Callable[[dict[str, Any]], Any]) -> None:
        super().__init__()
        self.model, self.names, self.output = model, names, output

    def forward(self, *tensors: Any) -> Any:
        return self.output(dict(zip(self.names, tensors, strict=True)))


def export(setting: str, name: str, folder: Path) -> None:
    model, tokenizer, longest, output = _open(setting, name)

    def encode(texts: list[str]) -> dict[str, Any]:
        pairs = [texts] if setting in EMBEDDERS else [texts, texts]
        return dict(tokenizer(*pairs, padding=True, return_tensors="pt"))

    sample = encode(SAMPLES)
    graph = Graph(model, list(sample), output).float().eval()
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    traced = partial / "traced" / "model.onnx"
    traced.parent.mkdir()
    with torch.no_grad():
        torch.onnx.export(
            graph,
            tuple(sample.values()),
            str(traced),
            input_names=list(sample),
            output_names=["output"],
            dynamic_axes={each: {0: "batch", 1: "tokens"} for each in sample} | {"output": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
        other = encode(OTHER_SAMPLES)
        expected = graph(*other.values()).numpy()
    feed = {each: tensor.numpy() for each, tensor in other.items()}
    tuned = partial / "model.onnx"
    tuning.settle(traced, tuned)
    shutil.rmtree(traced.parent)
    _trim(tuned, feed, expected)
    if not _gives(tuned, feed, expected):
        raise ValueError("its ONNX export does not give the model's own results")

    tokenizer.backend_tokenizer.save(str(partial / "tokenizer.json"))
    names = {} if setting in EMBEDDERS else model.config.id2label
    labels = [names[i].lower() for i in sorted(names)]
    about = {"model": name, "longest": min(longest, 512), "padding": tokenizer.pad_token_id, "labels": labels}
    (partial / "about.json").write_text(json.dumps(about))
    partial.rename(folder)


def _trim(graph: Path, feed: dict[str, Any], expected: Any) -> None:
    """A model of an unusual build may not bear it, and is then left whole."""
    whole = graph.read_bytes()
    with suppress(Exception):
        if tuning.keep_first_token(graph) and _gives(graph, feed, expected):
            return
    graph.write_bytes(whole)


def _gives(graph: Path, feed: dict[str, Any], expected: Any) -> bool:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    got = session.run(None, {each.name: feed[each.name] for each in session.get_inputs()})[0]
    return bool(np.allclose(got, expected, atol=2e-3))


def _offline(name: str) -> bool:
    """Whether to use the files on this machine. Asked once here, since the loaders would retry for a minute."""
    if Path(name).is_dir():
        return True
    try:
        huggingface_hub.model_info(name, revision=REVISIONS.get(name), timeout=20)
    except Exception:
        if not isinstance(
            huggingface_hub.try_to_load_from_cache(name, "config.json", revision=REVISIONS.get(name)), str
        ):
            raise
        return True
    return False


def _open(setting: str, name: str) -> tuple[Any, Any, int, Callable[[dict[str, Any]], Any]]:
    files = {"local_files_only": _offline(name), "revision": REVISIONS.get(name)}
    if setting in EMBEDDERS:
        embedder = SentenceTransformer(name, device="cpu", **files)
        return embedder, embedder.tokenizer, embedder.max_seq_length, lambda x: embedder(x)["sentence_embedding"]
    if setting == "KB_READER":
        # sentence-transformers has no class for extractive readers.
        reader = transformers.AutoModelForQuestionAnswering.from_pretrained(name, **files)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, **files)
        return reader, tokenizer, tokenizer.model_max_length, lambda x: torch.stack(reader(**x)[:2], dim=-1)
    encoder = CrossEncoder(name, device="cpu", **files)
    return encoder.model, encoder.tokenizer, encoder.tokenizer.model_max_length, lambda x: encoder.model(**x).logits


def main(words: list[str]) -> int:
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    for setting, name, folder in zip(words[::3], words[1::3], words[2::3], strict=True):
        print(f"Preparing the model {name}, once for this machine", file=sys.stderr)
        try:
            export(setting, name, Path(folder))
        except Exception as error:
            cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
            print(f"Cannot load the model {name} ({cause}). Check the network, or set {setting} to a model's folder.")
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
