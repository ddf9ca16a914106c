"""Where a model runs: on an NVIDIA GPU if ONNX Runtime has its CUDA provider, and otherwise on the CPU."""

import logging
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"

log = logging.getLogger(__name__)


def open_session(graph: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    options.intra_op_num_threads = int(os.environ.get("OMP_NUM_THREADS") or min(cores, 8))
    # Each model has its own threads, and idle ones that spin would starve the model that is working.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Both keep memory for good: an arena its largest batch's, and patterns a plan for every shape of batch.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 3
    if CUDA in onnxruntime.get_available_providers():
        try:
            # It finds the CUDA libraries that pip installed, and prints what it misses.
            with redirect_stdout(sys.stderr):
                onnxruntime.preload_dlls()
            # TF32 would round what the thresholds were fitted on. ONNX Runtime's own fallback prints to stdout.
            session = onnxruntime.InferenceSession(graph, options, [(CUDA, {"use_tf32": "0"}), CPU], enable_fallback=0)
        except Exception as error:
            cause = " ".join(str(error).split())[:200]
        else:
            if CUDA in session.get_providers():
                log.info("The model %s runs on the GPU.", graph.parent.name)
                return session
            cause = "CUDA did not start"
        log.warning("The model %s runs on the CPU, since the GPU cannot be used (%s).", graph.parent.name, cause)
    return onnxruntime.InferenceSession(graph, options, [CPU])
