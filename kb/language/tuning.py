"""Rewrites an exported graph so that it loads sooner, takes less memory and does less work, with the same results."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

# Operators that treat each token alone. MatMul does too, when it multiplies by a weight.
BY_TOKEN = frozenset({"Add", "Div", "Erf", "Gelu", "LayerNormalization", "MatMul", "Mul", "Relu"})


def settle(exported: Path, target: Path) -> None:
    """Works out the graph's constants, and moves the weights to a file that is mapped into memory, not read.

    Of a table of word vectors, only the rows in use then take memory, and all processes share them.
    """
    options = onnxruntime.SessionOptions()
    # The higher levels suit only the processor that ran them, and the folder may be copied to another machine.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights.bin")
    options.add_session_config_entry("session.optimized_model_external_initializers_min_size_in_bytes", "65536")
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.log_severity_level = 3
    onnxruntime.InferenceSession(exported, options, providers=["CPUExecutionProvider"])


def keep_first_token(path: Path) -> bool:
    """A classifier reads only the first token, so after its last attention the others are dropped. False if not."""
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    fixed = {each.name: each for each in graph.initializer}
    makers = {name: node for node in graph.node for name in node.output}
    picks = [
        node
        for node in graph.node
        if _picks_first_token(node, fixed) and getattr(makers.get(node.input[0]), "op_type", "") == "LayerNormalization"
    ]
    if len(picks) != 1:
        return False
    tail = _tail(graph, picks[0], fixed)
    made = {name for node in tail for name in node.output}
    entering = {name for node in tail for name in node.input} - made - fixed.keys()
    if not tail:
        return False

    graph.initializer.extend(numpy_helper.from_array(np.array([n], np.int64), f"first/{n}") for n in (0, 1))
    for node in tail:
        node.input[:] = [f"first/{name}" if name in entering else name for name in node.input]
    for name in sorted(entering):
        after = next(i for i, node in enumerate(graph.node) if name in node.output)
        cut = helper.make_node("Slice", [name, "first/0", "first/1", "first/1"], [f"first/{name}"])
        graph.node.insert(after + 1, cut)
    del graph.value_info[:]
    path.write_bytes(model.SerializeToString())
    return True


def _picks_first_token(node: onnx.NodeProto, fixed: dict[str, onnx.TensorProto]) -> bool:
    if node.op_type != "Gather" or node.input[1] not in fixed or fixed[node.input[1]].dims:
        return False
    along_tokens = any(each.name == "axis" and each.i == 1 for each in node.attribute)
    return along_tokens and int(numpy_helper.to_array(fixed[node.input[1]])) == 0


def _tail(graph: onnx.GraphProto, pick: onnx.NodeProto, fixed: dict[str, onnx.TensorProto]) -> list[onnx.NodeProto]:
    """The nodes that work token by token, and whose results lead nowhere but to the pick."""
    readers: dict[str, set[str]] = defaultdict(set)
    for node in graph.node:
        for name in node.input:
            readers[name].add(node.output[0])
    tail, inside = [], {pick.output[0]}
    for node in reversed(graph.node):
        by_token = node.op_type in BY_TOKEN and (node.op_type != "MatMul" or node.input[1] in fixed)
        if by_token and readers[node.output[0]] and readers[node.output[0]] <= inside:
            tail.append(node)
            inside.add(node.output[0])
    return tail
