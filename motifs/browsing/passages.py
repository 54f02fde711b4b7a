"""A stretch of one document with its gold and predicted chains, and the events of one entity in all of it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import pandas as pd

from verbmotif.graph.chains import chain_edges, entities
from verbmotif.graph.document import Edge
from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.store.entity_nodes import entities_of
from verbmotif.motifs.browsing.excerpts import excerpt, read_texts, read_words, rows_of
from verbmotif.motifs.browsing.verdicts import judge
from verbmotif.motifs.search.concordance import Layout, Place, lay_out
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError

_MENTIONS = {
    "port": "int64",
    "verb": "int64",
    "lemma": "str",
    "role": "str",
    "preposition": "str",
    "word": "str",
    "sentence": "Int64",
    "gold": "Int64",
    "predicted": "Int64",
    "antecedent": "Int64",
    "probability": "float64",
    "verdict": "str",
}
# The sentences at a passage's ends are shown whole, and may hold so many more verbs.
_MARGIN = 40


@dataclass(frozen=True)
class Passage:
    """What `read_passage` gives. An entity's number is that of its first port."""

    genre: str
    verbs: int  # of the whole document
    shown: range  # of its verbs
    layers: tuple[str, ...]  # the chains that the document has: "gold", "predicted", both or none
    chains: str | None  # those of them that `entities` and `events` follow
    has_text: bool  # else a line is just a verb and the heads of its arguments
    lines: list[list[dict[str, Any]]]  # each token's `text`, and any `verb`, `lemma` and `ports`
    mentions: pd.DataFrame  # a row for each port in these lines
    entities: (
        pd.DataFrame
    )  # of these mentions: `entity`, `name`, `mentions` here and `events` in the document
    events: pd.DataFrame  # like `mentions`, for the chosen entity in the whole document


def passage(document: Corpus, shown: range, entity: int | None, settings: CountSettings) -> Passage:
    """`document` is a corpus of one."""
    (about,) = document.catalog.to_dict("records")
    layers = ("gold",) * about["annotated"] + ("predicted",) * bool(about["resolver"])
    chains = settings.chains or next(iter(layers), None)
    if chains and chains not in layers:
        lack = "coreference annotation" if chains == "gold" else "predictions"
        raise VerbmotifError(f"{about['name']} has no {lack}: leave out --chains {chains}")
    words = read_words(document, CountSettings())
    ports = words[words["port"] >= 0].reset_index(drop=True)
    if ports["port"].tolist() != list(range(len(ports))) or words["verb"].nunique() != about["verbs"]:
        raise VerbmotifError(
            f"a query has removed verbs or ports of {about['name']}: remove it and load it again"
        )
    if entity is not None and not 0 <= entity < len(ports):
        raise VerbmotifError(f"{about['name']} has {len(ports)} ports, counted from 0: --entity must be one")
    mentions = _mentions(document, ports, layers, settings)
    near = words[words["verb"].between(shown.start - _MARGIN, shown.stop + _MARGIN)]
    layout = lay_out(excerpt(rows_of(near), read_texts(document)[about["name"]]))
    lines = _lines(layout, near, shown, about["verbs"])
    document.check_unchanged()
    here = mentions[
        mentions["port"].isin([port for line in lines for t in line for port in t.get("ports", ())])
    ]
    # A port that stands alone is an entity of its own.
    numbers = mentions[chains].fillna(mentions["port"]) if chains else mentions["port"]
    return Passage(
        genre=about["genre"],
        verbs=about["verbs"],
        shown=shown,
        layers=layers,
        chains=chains,
        has_text=layout.has_text,
        lines=lines,
        mentions=here.reset_index(drop=True),
        entities=_entities(ports, numbers, here[chains].dropna() if chains else numbers[:0]),
        events=mentions[numbers == (-1 if entity is None else numbers[entity])].reset_index(drop=True),
    )


def _mentions(
    document: Corpus, ports: pd.DataFrame, layers: tuple[str, ...], settings: CountSettings
) -> pd.DataFrame:
    edges = {layer: _edges(document, layer, settings.min_probability) for layer in layers}
    mentions = ports[["port", "verb", "role", "preposition"]].assign(
        lemma=ports["name"],
        word=ports["tok"].where(ports["tok"] != "", ports["lemma"]),
        sentence=ports["sentence"].where(ports["sentence"] >= 0),
    )
    for layer, own in edges.items():
        numbers = pd.Series(entities(len(ports), own), dtype="Int64")
        mentions[layer] = numbers.where(numbers.duplicated(keep=False))
    if "predicted" in edges:
        judged = judge(edges["predicted"], edges.get("gold"), ports["verb"].tolist(), settings.window)
        # A port with a wrong edge also misses the right one, and the wrong one says more.
        verdicts = {edge.source: verdict for edge, verdict in reversed(judged) if "gold" in edges}
        mentions["verdict"] = pd.Series(verdicts, dtype="str")
        mentions["antecedent"] = pd.Series({e.source: e.target for e in edges["predicted"]}, dtype="Int64")
        mentions["probability"] = pd.Series(
            {e.source: e.probability for e in edges["predicted"]}, dtype=float
        )
    return mentions.reindex(columns=list(_MENTIONS)).astype(_MENTIONS).fillna({"verdict": ""})


def _edges(document: Corpus, layer: str, least: float) -> list[Edge]:
    found = document.parts("COREF" if layer == "gold" else "PREDICTED")
    rows = zip(*(found[name].to_pylist() for name in ("idx", "target", "probability")), strict=True)
    return [
        Edge(source, target, probability=probability)
        for source, target, probability in rows
        if layer == "gold" or probability is None or probability >= least
    ]


def _lines(layout: Layout, near: pd.DataFrame, shown: range, verbs: int) -> list[list[dict[str, Any]]]:
    """From the first shown verb's line up to that of the next verb, so that passages leave out no line between them."""
    marks: dict[Place, dict[str, Any]] = {}
    lemmas = dict(zip(near["verb"].tolist(), near["name"].tolist(), strict=True))
    places = dict(zip(lemmas, layout.verbs, strict=True))
    for verb, place in places.items():
        marks[place] = {"verb": verb, "lemma": lemmas[verb]}
    for port, place in zip(near["port"][near["port"] >= 0].tolist(), layout.ports, strict=True):
        marks.setdefault(place, {}).setdefault("ports", []).append(port)
    first = places[shown.start].line if shown.start else 0
    end = (
        max(places[shown.stop].line, places[shown.stop - 1].line + 1)
        if shown.stop < verbs
        else len(layout.lines)
    )
    lines = []
    for number in range(first, end):
        # Text that is not split into sentences is one line, of which only the part with known verbs is shown.
        length, (low, high) = len(layout.lines[number]), (min(places, default=0), max(places, default=0))
        start = places[low].token if low > 0 and places[low].line == number else 0
        stop = places[high].token + 1 if high < verbs - 1 and places[high].line == number else length
        tokens = [
            {"text": layout.lines[number][at]} | marks.get(Place(number, at), {}) for at in range(start, stop)
        ]
        lines.append([{"text": "…"}] * (start > 0) + tokens + [{"text": "…"}] * (stop < length))
    return lines


def _entities(ports: pd.DataFrame, numbers: pd.Series, here: pd.Series) -> pd.DataFrame:
    """The most often mentioned here come first."""
    counts, members = Counter(here.tolist()), ports.assign(entity=numbers)[numbers.isin(here.unique())]
    # An `Entity` is named by its first telling port. Here the most frequent word is put first, in its shortest
    # phrase, since one wrong link at the start of a long chain would otherwise misname all of it.
    members = members.assign(
        rarity=-members.groupby(["entity", "tok"])["port"].transform("size"),
        length=members["phrase"].str.len(),
    ).sort_values(["rarity", "length", "port"])
    sizes = Counter(members["entity"].tolist())
    members = members.groupby(["entity", "tok"]).head(2)
    own = members["entity"].tolist()
    found = entities_of(excerpt(rows_of(members.assign(verb=range(len(members))))), chain_edges(own))
    rows = [(own[each.idx], each.name, counts[own[each.idx]], sizes[own[each.idx]]) for each in found]
    rows.sort(key=lambda row: (-row[2], row[0]))
    return pd.DataFrame(rows, columns=["entity", "name", "mentions", "events"])
