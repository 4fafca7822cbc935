"""Runs an XLM-RoBERTa embedding model on ONNX Runtime, from the files that its makers publish. Runs in the child.

The graph is put together here, with 8-bit weights. The vocabulary, which is most of the model, stays on disk.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper  # This also teaches NumPy the file's bfloat16.
from safetensors import safe_open
from tokenizers import Tokenizer, Truncation

_CONTRIB = "com.microsoft"
#: Not 127, at which sums overflow on processors without VNNI.
_LARGEST_WEIGHT = 63
_MOST_TOKENS = 384


class Encoder:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_text())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        file: Any = safe_open(folder / "model.safetensors", "np")
        self._file = file
        self._words = file.get_slice("embeddings.word_embeddings.weight")
        positions = self._weights("embeddings.position_embeddings.weight")[config["pad_token_id"] + 1 :]
        self._positions = positions + self._weights("embeddings.token_type_embeddings.weight")[0]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Indexing must leave the machine to the Bots.
        graph = _Graph(self._weights, config).build()
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def vector(self, text: str) -> bytes:
        """A signed byte for each dimension. Only its direction has meaning."""
        ids = self._tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS)).ids
        words = np.concatenate([self._words[each : each + 1] for each in ids]).astype(np.float32)
        (states,) = self._session.run(None, {"input": (words + self._positions[: len(ids)])[None]})
        first = states[0, 0]
        return bytes(np.rint(first * 127 / np.abs(first).max()).astype(np.int8))

    def _weights(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(name), np.float32)


class _Graph:
    def __init__(self, weights: Callable[[str], NDArray[np.float32]], config: dict[str, Any]) -> None:
        self._weights = weights
        self._config = config
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def build(self) -> bytes:
        state = self._normed("input", "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            state = self._layer(state, f"encoder.layer.{number}")
        shape: list[int | str] = [1, "tokens", self._config["hidden_size"]]
        first, last = (helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in ("input", state))
        graph = helper.make_graph(self._nodes, "encoder", [first], [last], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())

    def _layer(self, state: str, name: str) -> str:
        parts = [self._linear(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heard = self._node("MultiHeadAttention", parts, _CONTRIB, num_heads=self._config["num_attention_heads"])
        state = self._added(state, heard, f"{name}.attention.output")
        wide = self._node("Gelu", [self._linear(state, f"{name}.intermediate.dense")], _CONTRIB)
        return self._added(state, wide, f"{name}.output")

    def _added(self, state: str, change: str, name: str) -> str:
        return self._normed(self._node("Add", [state, self._linear(change, f"{name}.dense")]), name)

    def _normed(self, state: str, name: str) -> str:
        factors = [self._constant(self._weights(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias")]
        return self._node("LayerNormalization", [state, *factors], epsilon=self._config["layer_norm_eps"])

    def _linear(self, state: str, name: str) -> str:
        matrix, bias = self._weights(f"{name}.weight").T, self._weights(f"{name}.bias")
        scale = np.abs(matrix).max(axis=0).clip(1e-12) / _LARGEST_WEIGHT
        rounded = np.rint(matrix / scale).astype(np.int8)
        inputs = [state, self._constant(rounded), self._constant(scale), "", self._constant(bias)]
        return self._node("DynamicQuantizeMatMul", inputs, _CONTRIB)

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, name := f"constant{len(self._constants)}"))
        return name

    def _node(self, operator: str, inputs: list[str], domain: str = "", **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], domain=domain, **attributes))
        return name
