import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from kb.language import tuning
from kb.language.sessions import CPU, CUDA, open_session

WIDTH = 128
TOKENS = np.random.default_rng(0).standard_normal((2, 5, WIDTH), np.float32)


def classifier(folder, token):
    """Tokens are mixed, then transformed one by one, and then one of them is read."""
    nodes = [
        helper.make_node("Softmax", ["tokens"], ["mixed"], axis=1),
        helper.make_node("MatMul", ["mixed", "weight"], ["dense"]),
        helper.make_node("Add", ["dense", "mixed"], ["sum"]),
        helper.make_node("LayerNormalization", ["sum", "scale"], ["last"]),
        helper.make_node("Gather", ["last", "token"], ["output"], axis=1),
    ]
    weight = np.random.default_rng(1).standard_normal((WIDTH, WIDTH), np.float32)
    fixed = {"weight": weight, "scale": np.ones(WIDTH, np.float32), "token": np.array(token, np.int64)}
    graph = helper.make_graph(
        nodes,
        "classifier",
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["batch", "length", WIDTH])],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, ["batch", WIDTH])],
        [numpy_helper.from_array(value, name) for name, value in fixed.items()],
    )
    path = folder / "traced.onnx"
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), path)
    return path


def output(path):
    return open_session(path).run(None, {"tokens": TOKENS})[0]


@pytest.mark.parametrize(("token", "trimmed"), [(0, True), (1, False)])
def test_a_tuned_graph_gives_the_same_results(tmp_path, token, trimmed):
    traced, tuned = classifier(tmp_path, token), tmp_path / "model.onnx"
    tuning.settle(traced, tuned)
    assert tuning.keep_first_token(tuned) == trimmed
    assert (tmp_path / "weights.bin").stat().st_size > tuned.stat().st_size
    assert np.allclose(output(tuned), output(traced), atol=1e-5)


@pytest.mark.filterwarnings("ignore:Specified provider")
@pytest.mark.skipif(CUDA in onnxruntime.get_available_providers(), reason="The GPU may well work here.")
def test_a_gpu_that_does_not_start_leaves_the_cpu_and_a_log_line(tmp_path, monkeypatch, caplog, capsys):
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    assert output(classifier(tmp_path, 0)).shape == (2, WIDTH)
    assert "runs on the CPU, since the GPU cannot be used" in caplog.text
    assert not capsys.readouterr().out
