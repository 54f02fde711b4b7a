"""What a frozen pretrained encoder makes of each candidate pair. Without `Document.text`, all of it is 0."""

from itertools import accumulate

import numpy as np
import pandas as pd

from verbmotif.learning.learners.transformer import Floats, Transformer
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.support.progress import progress

_PIECES = 382
# Each window repeats so many pieces of the one before, so that most pairs lie in one.
_OVERLAP = 96


def encoder_features(transformer: Transformer, candidates: Candidates, traits: pd.DataFrame) -> pd.DataFrame:
    place, found = traits["place"].to_numpy(), []
    documents = candidates.rows
    for doc, ports in progress(documents.items(), task="encoding", unit=" documents", total=len(documents)):
        pairs = slice(*np.searchsorted(candidates.source, [ports[0], ports[-1] + 1]))
        forms = candidates.texts.get(doc, "").replace("\n", " ").split(" ")
        words = np.stack([place[candidates.source[pairs]], place[candidates.target[pairs]]])
        found.append(word_pair_features(transformer, forms, words))
    return pd.concat(found, ignore_index=True)


def word_pair_features(transformer: Transformer, forms: list[str], words: Rows) -> pd.DataFrame:
    """For each layer: each head's attention between two words, both ways, and their cosine. `words` has two rows."""
    layers, heads = len(transformer.layers), transformer.heads
    found = np.zeros((words.shape[1], layers, 2 * heads + 1), np.float32)
    if len(found):
        pieces, bounds = _pieces(transformer, forms)
        # A pair is read in the first window that holds both its words.
        step, last = _PIECES - _OVERLAP, bounds[words.max(axis=0) + 1] - 1
        window = np.maximum(last - _OVERLAP, 0) // step
        window[(words.min(axis=0) < 0) | (bounds[words.min(axis=0)] < window * step)] = -1
        for number, own in pd.Series(window).groupby(window).indices.items():
            if number >= 0:
                start = number * step
                spans = bounds[words[:, own]] - start, bounds[words[:, own] + 1] - start
                found[own] = _read(transformer, pieces[start : start + _PIECES], *spans)
    parts = [*(f"{way}{head}" for way in ("Back", "On") for head in range(heads)), "Cosine"]
    names = [f"Layer{layer}{part}" for layer in range(layers) for part in parts]
    return pd.DataFrame(found.reshape(len(found), len(names)), columns=names, copy=False)


def _pieces(transformer: Transformer, words: list[str]) -> tuple[list[int], Rows]:
    """The text's pieces, and where each word's begin."""
    distinct = list(dict.fromkeys(words))
    # With a space before it unless it is a clitic or a stop, as in the text that the encoder learnt from.
    spelt = [
        word if word in ("n't", *".,;:?!)") or word[:1] in "'\N{RIGHT SINGLE QUOTATION MARK}" else f" {word}"
        for word in distinct
    ]
    ids = {
        word: transformer.tokenizer.encode(form, add_special_tokens=False).ids[:8]
        for word, form in zip(distinct, spelt, strict=True)
    }
    return [piece for word in words for piece in ids[word]], np.array(
        [0, *accumulate(len(ids[word]) for word in words)]
    )


def _read(transformer: Transformer, pieces: list[int], starts: Rows, ends: Rows) -> Floats:
    """A word looks from its first piece, and is looked at in all of them."""
    rows, first, (source, target) = np.unique(starts, return_index=True, return_inverse=True)
    within = np.arange(len(pieces))[:, None]
    of_word = ((within >= rows) & (within < ends.ravel()[first])).astype(np.float32)
    layers = []
    for vectors, looks in transformer.read(pieces, rows):
        attention = np.log1p(1000 * looks @ of_word)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        cosine = (vectors @ vectors.T)[None, source, target]
        layers.append(np.concatenate([attention[:, source, target], attention[:, target, source], cosine]))
    return np.stack(layers).transpose(2, 0, 1)
