"""Turns a SmolLM2 model from Hugging Face into the GGUF file that Ollama reads, once for each machine."""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import httpx2
from filelock import FileLock
from huggingface_hub import snapshot_download

from kb import home
from kb.errors import Problem

# A GGUF file names its way of splitting text, and this writes only SmolLM2's.
MODELS = ("HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM2-135M-Instruct")
FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def gguf_of(model: str) -> Path:
    target = home.cache_folder() / "models" / f"{Path(model).name}-Q8_0.gguf"
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            print(f"Downloading and converting {model} (once)…", file=sys.stderr)
            try:
                folder = Path(snapshot_download(model, allow_patterns=FILES))
            except (OSError, ValueError, httpx2.HTTPError) as error:
                cause = str(error).strip().partition("\n")[0]
                raise Problem(f"Could not fetch {model} ({cause}).") from error
            _convert(folder, target.with_suffix(".part"))
            target.with_suffix(".part").replace(target)
    return target


def _convert(folder: Path, target: Path) -> None:
    config, tokenizer, about = (json.loads((folder / name).read_text(encoding="utf-8")) for name in FILES[:3])
    writer = gguf.GGUFWriter(target, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, about["chat_template"])
    _add_weights(writer, config, folder / FILES[3])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], template: str) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {each["content"] for each in tokenizer["added_tokens"] if each["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if each in special else gguf.TokenType.NORMAL for each in tokens])
    writer.add_token_merges(
        [each if isinstance(each, str) else " ".join(each) for each in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def _add_weights(writer: gguf.GGUFWriter, config: dict[str, Any], path: Path) -> None:
    from safetensors.torch import load_file

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    eight_bits = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in load_file(path).items():
        weights = tensor.float().numpy()
        if heads := rotated.get(name.split(".")[-2]):
            # Transformers rotates row i of a head with the row half a head on, and GGUF with the next row.
            weights = weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        known_as = f"{names[name.removesuffix('.weight')]}.weight"
        if weights.ndim == 1:
            writer.add_tensor(known_as, weights)
        else:
            writer.add_tensor(known_as, gguf.quantize(weights, eight_bits), raw_dtype=eight_bits)
