"""A frozen encoder of BERT's or RoBERTa's build, run by ONNX Runtime with 8-bit weights.

Published ONNX files give no attention, so each layer is put together here from the model's own weights.
"""

import json
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.hashing import file_digest

Floats = NDArray[np.float32]

_FILES = ["config.json", "tokenizer.json", "model.safetensors"]
_REVISIONS = {"FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}
_LAYER = """
<ir_version: 9, opset_import: ["" : 20, "com.microsoft" : 1]>
layer (float[pieces, width] x, int64[chosen] rows) => (float[pieces, width] y, float[heads, chosen, pieces] looks) {
    q = com.microsoft.DynamicQuantizeMatMul(x, q_weight, q_scale, zero, q_bias)
    k = com.microsoft.DynamicQuantizeMatMul(x, k_weight, k_scale, zero, k_bias)
    v = com.microsoft.DynamicQuantizeMatMul(x, v_weight, v_scale, zero, v_bias)
    q_split = Reshape(q, split)
    k_split = Reshape(k, split)
    v_split = Reshape(v, split)
    queries = Transpose<perm = [1, 0, 2]>(q_split)
    keys = Transpose<perm = [1, 2, 0]>(k_split)
    values = Transpose<perm = [1, 0, 2]>(v_split)
    scores = MatMul(queries, keys)
    attention = Softmax(scores)
    looks = Gather<axis = 1>(attention, rows)
    mixed = MatMul(attention, values)
    by_piece = Transpose<perm = [1, 0, 2]>(mixed)
    merged = Flatten(by_piece)
    read = com.microsoft.DynamicQuantizeMatMul(merged, read_weight, read_scale, zero, read_bias)
    with_read = Add(x, read)
    middle = LayerNormalization(with_read, middle_weight, middle_bias)
    up = com.microsoft.DynamicQuantizeMatMul(middle, up_weight, up_scale, zero, up_bias)
    active = com.microsoft.Gelu(up)
    down = com.microsoft.DynamicQuantizeMatMul(active, down_weight, down_scale, zero, down_bias)
    with_down = Add(middle, down)
    y = LayerNormalization(with_down, last_weight, last_bias)
}
"""
_DENSE = {
    "q": "attention.self.query",
    "k": "attention.self.key",
    "v": "attention.self.value",
    "read": "attention.output.dense",
    "up": "intermediate.dense",
    "down": "output.dense",
}
_NORMS = {"middle": "attention.output.LayerNorm", "last": "output.LayerNorm"}
# RoBERTa's last four layers add half as much again to the time, and nothing to the score.
_LAYERS = 8
# Seven bits of the eight, since processors without VNNI would overflow.
_LARGEST = 63


class Transformer:
    def __init__(self, folder: Path) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer

        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        kind = config["model_type"]
        if kind not in ("bert", "roberta"):
            raise ValueError(f"it is a {kind} model, and only bert and roberta are read")
        weights = {
            name.removeprefix(f"{kind}.")
            .replace(".gamma", ".weight")
            .replace(".beta", ".bias"): array.astype(np.float32, copy=False)
            for name, array in load_file(folder / "model.safetensors").items()
        }
        self.digest, self.tokenizer_digest = (
            file_digest(folder / "model.safetensors"),
            file_digest(folder / "tokenizer.json"),
        )
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()
        self._opening, self._closing = self.tokenizer.encode("").ids
        self._words = weights["embeddings.word_embeddings.weight"]
        # RoBERTa numbers its places from 2.
        places = weights["embeddings.position_embeddings.weight"][2 * (kind == "roberta") :]
        self._places = places + weights["embeddings.token_type_embeddings.weight"][0]
        self._norm = weights["embeddings.LayerNorm.weight"], weights["embeddings.LayerNorm.bias"]
        self.heads = config["num_attention_heads"]
        self.layers = [
            _layer(weights, f"encoder.layer.{n}", self.heads)
            for n in range(min(config["num_hidden_layers"], _LAYERS))
        ]

    def read(self, pieces: list[int], rows: NDArray[np.int64]) -> Iterator[tuple[Floats, Floats]]:
        """For each layer, the vectors of the pieces in `rows`, and each head's attention from them to all pieces."""
        x = self._words[[self._opening, *pieces, self._closing]] + self._places[: len(pieces) + 2]
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
        x = x * self._norm[0] + self._norm[1]
        for layer in self.layers:
            x, looks = layer.run(None, {"x": x, "rows": rows + 1})
            yield x[rows + 1], looks[:, :, 1:-1]


@cache
def open_transformer(name: str) -> Transformer:
    """`name` is a folder, or a model on the Hugging Face hub."""
    try:
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import snapshot_download

        if Path(name).is_dir():
            return Transformer(Path(name))
        return Transformer(
            Path(snapshot_download(name, revision=_REVISIONS.get(name), allow_patterns=_FILES))
        )
    except ImportError as error:
        raise VerbmotifError(f"an encoder needs {error.name}: pip install 'verbmotif[encoder]'") from None
    # The hub's client, safetensors and tokenizers have no error in common.
    except Exception as error:
        cause = f"no encoder can be read from it, which needs {', '.join(_FILES)} ({error})"
        raise InputError(name, None, cause) from None


def _layer(weights: dict[str, Floats], prefix: str, heads: int) -> Any:
    # ONNX Runtime reports its use to its maker, from its import on.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnx
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    arrays: dict[str, Any] = {"split": np.array([0, heads, -1]), "zero": np.array(0, np.int8)}
    for name, part in (_DENSE | _NORMS).items():
        weight, bias = weights[f"{prefix}.{part}.weight"], weights[f"{prefix}.{part}.bias"]
        if name == "q":
            weight, bias = (array * (len(bias) / heads) ** -0.5 for array in (weight, bias))
        if name in _DENSE:
            arrays[f"{name}_scale"] = scale = np.abs(weight).max(axis=1).clip(1e-12) / _LARGEST
            weight = np.rint(weight.T / scale).astype(np.int8)
        arrays |= {f"{name}_weight": weight, f"{name}_bias": bias}
    model = onnx.parser.parse_model(_LAYER)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(array, name) for name, array in arrays.items()
    )
    options = onnxruntime.SessionOptions()
    # Batch runs have a process for each core.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
