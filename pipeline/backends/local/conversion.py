"""Writes a RoBERTa classifier's weights as an ONNX graph, which spares us gigabytes of torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.quant_utils import add_pre_process_metadata
from safetensors.numpy import load_file

OPSET, IR_VERSION = 20, 9


def convert(weights: Path, config: Path, target: Path) -> None:
    """The graph takes one sequence of token `ids`, unpadded, and gives `probabilities`."""
    graph = Roberta(load_file(weights), json.loads(config.read_text(encoding="utf-8")))
    # Seven bits cannot overflow on processors without VNNI, so all of them give the same answers.
    quantize_dynamic(
        graph.model(), target, per_channel=True, reduce_range=True, op_types_to_quantize=["MatMul"]
    )


class Roberta:
    def __init__(self, weights: dict[str, NDArray[Any]], config: dict[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        states, layers = self._embed("ids"), self.config["num_hidden_layers"]
        for layer in range(layers):
            # The classifier reads only the first token, so the last layer computes no other.
            kept = self._op("Gather", states, np.array([0])) if layer == layers - 1 else states
            states = self._layer(kept, states, f"roberta.encoder.layer.{layer}")
        pooled = self._op("Tanh", self._linear(states, "classifier.dense"))
        logits = self._linear(pooled, "classifier.out_proj")
        self.nodes.append(helper.make_node("Softmax", [logits], ["probabilities"]))
        graph = helper.make_graph(
            self.nodes,
            "roberta",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["tokens"])],
            [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [1, "classes"])],
            self.constants,
        )
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        add_pre_process_metadata(model)  # the graph needs none, and quantizing would warn
        return model

    def _embed(self, ids: str) -> str:
        words, positions, types = (
            self.weights[f"roberta.embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        places = positions[self.config["pad_token_id"] + 1 :] + types[0]
        placed = self._op("Slice", places, np.array([0]), self._op("Shape", ids))
        summed = self._op("Add", self._op("Gather", words, ids), placed)
        return self._normalize(summed, "roberta.embeddings")

    def _layer(self, kept: str, states: str, name: str) -> str:
        width, heads = self.config["hidden_size"], self.config["num_attention_heads"]

        def by_head(source: str, part: str, order: list[int]) -> str:
            projected = self._linear(source, f"{name}.attention.self.{part}")
            split = self._op("Reshape", projected, np.array([-1, heads, width // heads]))
            return self._op("Transpose", split, perm=order)

        query, key = by_head(kept, "query", [1, 0, 2]), by_head(states, "key", [1, 2, 0])
        scale = np.array((width // heads) ** -0.5, dtype=np.float32)
        attention = self._op("Softmax", self._op("Mul", self._op("MatMul", query, key), scale))
        mixed = self._op("MatMul", attention, by_head(states, "value", [1, 0, 2]))
        mixed = self._op("Transpose", mixed, perm=[1, 0, 2])
        mixed = self._op("Reshape", mixed, np.array([-1, width]))
        attended = self._add_back(mixed, kept, f"{name}.attention.output")
        widened = self._op("Gelu", self._linear(attended, f"{name}.intermediate.dense"))
        return self._add_back(widened, attended, f"{name}.output")

    def _add_back(self, states: str, residual: str, name: str) -> str:
        summed = self._op("Add", self._linear(states, f"{name}.dense"), residual)
        return self._normalize(summed, name)

    def _linear(self, states: str, name: str) -> str:
        product = self._op("MatMul", states, self.weights[f"{name}.weight"].T)
        return self._op("Add", product, self.weights[f"{name}.bias"])

    def _normalize(self, states: str, name: str) -> str:
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self._op("LayerNormalization", states, scale, bias, epsilon=epsilon)

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(array, name))
        return name
