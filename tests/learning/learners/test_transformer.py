"""The pretrained encoder: its layers against plain NumPy, its features, and the model that comes with it."""

import json
from dataclasses import replace

import numpy as np
import pytest
from builders import put, random_stories, story
from scipy.special import erf, softmax

import verbmotif
from verbmotif.learning.features import pretrained
from verbmotif.learning.features.traits import port_traits
from verbmotif.learning.learners.transformer import open_transformer
from verbmotif.learning.pairs import document_pairs

for library in ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"):
    pytest.importorskip(library, reason="the extra [encoder] is not installed")

WORDS = ["[UNK]", "[CLS]", "[SEP]", "i", "you", "it", "dog", "##s", "give", "see"]
WIDTH, HEADS = 16, 2
PARTS = [f"attention.self.{name}" for name in ("query", "key", "value")]


def tiny_bert(folder, seed=0):
    from safetensors.numpy import save_file

    shapes = {"word": len(WORDS), "position": 512, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (size, WIDTH) for name, size in shapes.items()}
    norms = ["embeddings.LayerNorm"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        for part in (*PARTS, "attention.output.dense", "intermediate.dense", "output.dense"):
            shapes |= {f"{layer}.{part}.weight": (WIDTH, WIDTH), f"{layer}.{part}.bias": WIDTH}
    shapes |= {f"{norm}.{part}": WIDTH for norm in norms for part in ("weight", "bias")}
    rng = np.random.default_rng(seed)
    weights = {name: rng.normal(name.endswith("Norm.weight"), 0.3, shape) for name, shape in shapes.items()}
    folder.mkdir()
    save_file(
        {f"bert.{name}": array.astype("f4") for name, array in weights.items()}, folder / "model.safetensors"
    )
    config = {"model_type": "bert", "num_attention_heads": HEADS, "num_hidden_layers": 2}
    pieces = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {"type": "WordPiece", "vocab": {word: n for n, word in enumerate(WORDS)}, **pieces},
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return weights


def by_definition(weights, ids):
    """Each layer's vectors and attention."""

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        standard = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": slice(len(ids)), "token_type": 0}
    x = norm(
        sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items()), "embeddings"
    )
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        q, k, v = (dense(x, f"{layer}.{part}").reshape(len(x), HEADS, -1) for part in PARTS)
        attention = softmax(np.einsum("ihd,jhd->hij", q, k) / np.sqrt(WIDTH / HEADS), axis=-1)
        mixed = np.einsum("hij,jhd->ihd", attention, v).reshape(x.shape)
        x = norm(x + dense(mixed, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        up = dense(x, f"{layer}.intermediate.dense")
        x = norm(x + dense(up * (1 + erf(up / np.sqrt(2))) / 2, f"{layer}.output.dense"), f"{layer}.output")
        yield x, attention


def features_of(folder, *documents):
    candidates, _ = document_pairs(documents, 6)
    return pretrained.encoder_features(open_transformer(str(folder)), candidates, port_traits(candidates))


def test_the_features_are_those_of_the_unquantised_model(tmp_path):
    weights = tiny_bert(tmp_path / "bert")
    (found,) = features_of(tmp_path / "bert", story("d", "see S:dogs", "give S:it")).to_numpy()
    # [CLS] see dog ##s give it [SEP]
    for own, (x, attention) in zip(
        found.reshape(2, -1), by_definition(weights, [1, 9, 6, 7, 8, 5, 2]), strict=True
    ):
        looks = [*attention[:, 5, 2:4].sum(axis=1), *attention[:, 2, 5]]
        assert np.expm1(own[:-1]) / 1000 == pytest.approx(looks, abs=0.02)
        assert own[-1] == pytest.approx(x[2] @ x[5] / np.linalg.norm(x[2]) / np.linalg.norm(x[5]), abs=0.02)


def test_every_pair_of_a_long_text_is_read_whatever_the_documents_around(tmp_path):
    tiny_bert(tmp_path / "bert")
    long = story("d", *["see S:dogs D:it"] * 300)
    alone = features_of(tmp_path / "bert", long)
    assert alone["Layer1Cosine"].ne(0).all()
    among = features_of(tmp_path / "bert", long, replace(long, doc_id="e", text=""))
    assert among[: len(alone)].equals(alone) and not among[len(alone) :].to_numpy().any()


def test_a_model_finds_its_encoder_again_and_refuses_another(embedded, tmp_path):
    tiny_bert(tmp_path / "bert")
    tiny_bert(tmp_path / "other", seed=1)
    put(embedded, random_stories(0, 8), "train")
    put(embedded, random_stories(1, 3), "test")
    model = verbmotif.train(embedded, "train", preset="encoder", encoder=tmp_path / "bert", trees=5)
    ranked = verbmotif.rank_candidates(embedded, model, "test")
    model.with_encoder((tmp_path / "bert").rename(tmp_path / "moved")).save(tmp_path / "model.zip")
    open_transformer.cache_clear()
    assert verbmotif.rank_candidates(embedded, tmp_path / "model.zip", "test").equals(ranked)
    assert verbmotif.Model.load(tmp_path / "model.zip").fingerprint == model.fingerprint
    for folder, message in (("other", "not the weights"), ("", "no encoder can be read")):
        with pytest.raises(verbmotif.InputError, match=message):
            verbmotif.rank_candidates(embedded, model.with_encoder(tmp_path / folder), "test")


def test_the_encoder_preset_is_one_flag(shared_data, cli):
    cli("load", *sorted((shared_data / "ontogum" / "dev").iterdir())[::10])
    scores = json.loads(cli("evaluate", "--preset", "encoder", "--format", "json").stdout)
    assert scores["link_f1"] > scores["baselines"]["same_head"]["link_f1"] + 0.1
