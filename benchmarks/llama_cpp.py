"""SmolLM2 under llama.cpp, for benchmarks and tests. Its programs must be on PATH; conda-forge has them."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import gguf
import httpx
import numpy as np
from filelock import FileLock
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from monitor.errors import MonitorError
from monitor.storage import user_cache

# Options for a build without AVX2 or F16C, such as conda-forge's, whose default attention is slow.
PLAIN_ATTENTION = ("--flash-attn", "off", "-ctk", "f32", "-ctv", "f32")

_START_SECONDS = 600
_FLOATS = {"F32": np.float32, "F16": np.float16}


def gguf_file(model_id: str, kind: str = "Q8_0") -> Path:
    """Converted once for each revision. `kind` is F32, F16 or a type of llama-quantize, such as Q4_0."""
    source = Path(hf_hub_download(model_id, "config.json")).parent
    folder = user_cache() / "gguf"
    path = folder / f"{model_id.rpartition('/')[2]}-{source.name[:8]}-{kind}.gguf"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=folder) as drafts:
        if path.exists():
            return path
        quantize = None if kind in _FLOATS else _program("llama-quantize")
        for name in ("model.safetensors", "tokenizer.json", "tokenizer_config.json"):
            hf_hub_download(model_id, name, revision=source.name)
        _convert(source, made := Path(drafts, "floats.gguf"), "F16" if quantize else kind)
        if quantize:
            floats, made = made, Path(drafts, "quantised.gguf")
            done = subprocess.run([quantize, floats, made, kind], capture_output=True, text=True, errors="replace")
            if done.returncode:
                raise MonitorError(f"llama-quantize failed: {done.stderr[-500:]}")
        return made.replace(path)


@contextmanager
def llama_server(path: Path, *options: str) -> Iterator[str]:
    """The URL, without /v1, of a server that has loaded the model. `options` are llama-server's own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    command = [_program("llama-server"), "-m", str(path), "--host", "127.0.0.1", "--port", str(port), "--offline"]
    if not {"-t", "--threads"} & set(options):
        command += ["-t", str(os.process_cpu_count())]  # it would start one for every core, even under taskset
    with tempfile.TemporaryFile() as log, subprocess.Popen([*command, *options], stdout=log, stderr=log) as server:
        try:
            if not _became_ready(server, url):
                log.seek(0)
                raise MonitorError(f"llama-server did not start: {log.read()[-1000:].decode(errors='replace')}")
            yield url
        finally:
            server.kill()  # it keeps nothing, and a polite stop waits for the request in hand


def _became_ready(server: subprocess.Popen[bytes], url: str) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False) as client:
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(f"{url}/health").status_code == 200:
                    return True
            time.sleep(0.1)
    return False


def _program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise MonitorError(f"{name} is not on PATH; install llama.cpp, for example from conda-forge")
    return found


def _convert(source: Path, path: Path, kind: str) -> None:
    config, tokenizer, settings = (
        json.loads((source / f"{name}.json").read_bytes()) for name in ("config", "tokenizer", "tokenizer_config")
    )
    splitters = [step["type"] for step in tokenizer["pre_tokenizer"].get("pretokenizers", [])]
    if config["model_type"] != "llama" or config.get("rope_scaling") or splitters != ["Digits", "ByteLevel"]:
        raise MonitorError(f"{source} is not in SmolLM2's form; use llama.cpp's convert_hf_to_gguf.py")
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_file_type(gguf.LlamaFileType.ALL_F32 if kind == "F32" else gguf.LlamaFileType.MOSTLY_F16)
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, settings["chat_template"])
    _add_weights(writer, config, source / "model.safetensors", _FLOATS[kind])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], template: str) -> None:
    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def _add_weights(writer: gguf.GGUFWriter, config: dict[str, Any], weights: Path, dtype: type) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    with safe_open(weights, "pt") as file:
        for name in file.offset_keys():
            values = file.get_tensor(name).float().numpy()
            if count := heads.get(name.split(".")[-2]):
                # RoPE pairs row i of a head with row i + half in transformers, and with its neighbour in llama.cpp.
                values = values.reshape(count, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            stored = values.astype(dtype) if values.ndim > 1 else values
            writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), stored)
