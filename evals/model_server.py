"""Ollama's OpenAI-compatible server, on the loopback, for as long as a measurement takes."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb.embedded import programs
from kb.embedded.daemon import START_SECONDS, last_complaint
from kb.errors import Problem

# conda-forge builds llama.cpp's own server without AVX, which makes it several times slower.
OLLAMA = programs.Suite("ollama", ("ollama >=0.24 cpu*",), "Ollama", 80, "set KB_CONDA_CHANNEL to a mirror")
HOST = "127.0.0.1"

_CHAT_ML = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
_SETTINGS = {
    "OLLAMA_NO_CLOUD": "1",
    "OLLAMA_KEEP_ALIVE": "-1",
    "OLLAMA_CONTEXT_LENGTH": "4096",
    # A slot keeps the prompt that it last read, so with one for each of the model's jobs, instructions are read once.
    "OLLAMA_NUM_PARALLEL": "4",
    "OLLAMA_MULTIUSER_CACHE": "1",
    # The older engine crashes with that cache.
    "OLLAMA_NEW_ENGINE": "1",
}


@contextmanager
def serving(weights: Path, folder: Path) -> Iterator[dict[str, str]]:
    """Yields the settings that point Countersign at the server, which keeps all of its files in `folder`."""
    ollama, log = programs.find("ollama", OLLAMA), folder / "ollama.log"
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        port = probe.getsockname()[1]
    environment = _SETTINGS | {"HOME": str(folder), "OLLAMA_HOST": f"{HOST}:{port}"}
    with log.open("w") as output:
        server = subprocess.Popen(
            [ollama, "serve"], env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _listens(port):
            if server.poll() is not None or time.monotonic() > deadline:
                raise Problem(f"Ollama did not start ({last_complaint(log.read_text(errors='replace'))}).")
            time.sleep(0.2)
        (folder / "Modelfile").write_text(_model_file(weights), encoding="utf-8")
        made = subprocess.run(
            [ollama, "create", weights.stem], env=environment, cwd=folder, capture_output=True, text=True, check=False
        )
        if made.returncode:
            raise Problem(f"Ollama did not take {weights} ({last_complaint(made.stderr)}).")
        yield {"KB_CHAT_MODEL": weights.stem, "OPENAI_BASE_URL": f"http://{HOST}:{port}/v1"}
    finally:
        # The model runs in a child of the server. Neither holds anything worth keeping.
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _model_file(weights: Path) -> str:
    # Always the likeliest token, so that a run can be repeated.
    lines = [f'FROM "{weights}"', f'TEMPLATE """{_CHAT_ML}"""', "PARAMETER top_k 1"]
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        lines.append(f"PARAMETER num_thread {threads}")
    return "\n".join(lines)


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex((HOST, port)) == 0
