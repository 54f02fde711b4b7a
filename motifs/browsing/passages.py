"""A stretch of one document with its gold and predicted chains, and the events of one entity in all of it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from verbmotif.graph.chains import chain_edges, entities
from verbmotif.graph.document import Document
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entities import Entity, entities_of, pronoun_names
from verbmotif.graph.sentences import Sentence, written_tokens
from verbmotif.graph.tables import KEY_BITS
from verbmotif.motifs.browsing.verdicts import VERDICTS, judge
from verbmotif.motifs.counting.filters import verb_name
from verbmotif.motifs.search.concordance import Layout, Place, lay_out, sure_edges
from verbmotif.motifs.search.excerpts import read_excerpts
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_whole_number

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

    MEANINGS: ClassVar[dict[str, str]] = VERDICTS

    genre: str
    verbs: int  # of the whole document
    shown: range  # of its verbs
    layers: tuple[str, ...]  # the chains that the document has: "gold", "predicted", both or none
    chains: str | None  # those of them that `entities` and `events` follow
    has_text: bool  # else a line is just a verb and the heads of its arguments
    # Each token's `text`, and any `verb`, `lemma`, `ports`, a pronoun's `name` and a verb's `speaker`. Where the source
    # text is known, it has the token as `written`, and what stands `before` it.
    lines: list[list[dict[str, Any]]]
    mentions: pd.DataFrame  # a row for each port in these lines
    # Of these mentions: `entity`, `name`, `mentions` here, `events` in the document, and `entity_type`.
    entities: pd.DataFrame
    events: pd.DataFrame  # like `mentions`, for the chosen entity in the whole document
    verdicts: dict[str, int]  # how many mentions of the whole document have each


def shown_verbs(document: DocumentSet, start: int, limit: int | None) -> range:
    if limit is not None:
        check_whole_number("--limit", limit, 1)
    if not 0 <= start < max(1, verbs := document.verbs):
        name = document.catalog["name"].iloc[0]
        raise VerbmotifError(f"{name} has {verbs} verbs, counted from 0: --start must be one")
    return range(start, verbs if limit is None else min(verbs, start + limit))


def passage(documents: DocumentSet, shown: range, entity: int | None, settings: CountSettings) -> Passage:
    """Of the one document that `documents` has."""
    ((document, verbs, places, _),) = read_excerpts(documents).values()
    name, ports = document.doc_id, document.ports
    layers = ("gold",) * document.annotated + ("predicted",) * bool(document.resolver)
    chains = settings.chains if settings.chains in ("gold", "predicted") else next(iter(layers), None)
    if chains and chains not in layers:
        lack = "coreference annotation" if chains == "gold" else "predictions"
        raise VerbmotifError(f"{name} has no {lack}: leave out --chains {chains}")
    if list(places) != list(range(len(ports))) or list(verbs) != list(range(documents.verbs)):
        raise VerbmotifError(f"a query has removed verbs or ports of {name}: remove it and load it again")
    if entity is not None and not 0 <= entity < len(ports):
        raise VerbmotifError(f"{name} has {len(ports)} ports, counted from 0: --entity must be one")
    mentions, predicted = _mentions(document, layers, settings), chains == "predicted"
    # A port that stands alone is an entity of its own.
    numbers = mentions[chains].fillna(mentions["port"]) if chains else mentions["port"]
    described = {
        one.idx: one for one in entities_of(document, chain_edges(numbers.tolist()), predicted=predicted)
    }
    names = (described[n].name if n in described else "" for n in numbers.tolist())
    layout = lay_out(document, pronoun_names(ports, names, predicted=predicted))
    lines = _lines(documents, layout, document, shown, settings)
    here = mentions[
        mentions["port"].isin([port for line in lines for t in line for port in t.get("ports", ())])
    ]
    followed = None if entity is None else int(numbers[entity])
    return Passage(
        genre=document.genre,
        verbs=len(verbs),
        shown=shown,
        layers=layers,
        chains=chains,
        has_text=layout.has_text,
        lines=lines,
        mentions=here.reset_index(drop=True),
        entities=_entities(described, here[chains].dropna() if chains else numbers[:0], followed),
        verdicts=dict(Counter(filter(None, mentions["verdict"].tolist()))),
        events=mentions[numbers == (-1 if followed is None else followed)].reset_index(drop=True),
    )


def _mentions(document: Document, layers: tuple[str, ...], settings: CountSettings) -> pd.DataFrame:
    both = {
        "gold": document.edges,
        "predicted": sure_edges(document, settings),
    }
    edges, ports = {layer: both[layer] for layer in layers}, document.port_verbs
    rows = [
        (
            idx,
            verb_name(verb, settings),
            port.gram_fct,
            port.preposition,
            port.tok or port.lemma,
            verb.sent_idx,
        )
        for idx, verb in enumerate(document.verbs)
        for port in verb.ports
    ]
    mentions = pd.DataFrame(rows, columns=list(_MENTIONS)[1:7]).assign(port=range(len(ports)))
    for layer, own in edges.items():
        numbers = pd.Series(entities(len(ports), own), dtype="Int64")
        mentions[layer] = numbers.where(numbers.duplicated(keep=False))
    if "predicted" in edges:
        judged = judge(edges["predicted"], edges.get("gold"), ports, settings.window)
        # A port with a wrong edge also misses the right one, and the wrong one says more.
        verdicts = {edge.source: verdict for edge, verdict in reversed(judged) if "gold" in edges}
        mentions["verdict"] = pd.Series(verdicts, dtype="str")
        mentions["antecedent"] = pd.Series({e.source: e.target for e in edges["predicted"]}, dtype="Int64")
        mentions["probability"] = pd.Series(
            {e.source: e.probability for e in edges["predicted"]}, dtype=float
        )
    return mentions.reindex(columns=list(_MENTIONS)).astype(_MENTIONS).fillna({"verdict": ""})


def _lines(
    documents: DocumentSet, layout: Layout, document: Document, shown: range, settings: CountSettings
) -> list[list[dict[str, Any]]]:
    """From the first shown verb's line up to that of the next verb, so that passages leave out no line between them."""
    verbs = len(document.verbs)
    places = {
        idx: layout.verbs[idx]
        for idx in range(max(0, shown.start - _MARGIN), min(verbs, shown.stop + _MARGIN + 1))
    }
    marks: dict[Place, dict[str, Any]] = {
        place: {"verb": idx, "lemma": verb_name(document.verbs[idx], settings)}
        for idx, place in places.items()
    }
    for port, (place, idx) in enumerate(zip(layout.ports, document.port_verbs, strict=True)):
        if idx in places:
            marks.setdefault(place, {}).setdefault("ports", []).append(port)
    first = places[shown.start].line if shown.start else 0
    end = (
        max(places[shown.stop].line, places[shown.stop - 1].line + 1)
        if shown.stop < verbs
        else len(layout.lines)
    )
    lines, written = [], _written(documents, range(first, end)) if layout.has_text else {}
    for number in range(first, end):
        # Text that is not split into sentences is one line, of which only the part with known verbs is shown.
        length, (low, high) = len(layout.lines[number]), (min(places, default=0), max(places, default=0))
        start = places[low].token if low > 0 and places[low].line == number else 0
        stop = places[high].token + 1 if high < verbs - 1 and places[high].line == number else length
        tokens = [
            {"text": layout.lines[number][at]}
            | written.get(place := Place(number, at), {})
            | marks.get(place, {})
            | layout.notes.get(place, {})
            for at in range(start, stop)
        ]
        lines.append([{"text": "…"}] * (start > 0) + tokens + [{"text": "…"}] * (stop < length))
    return lines


def _written(documents: DocumentSet, lines: range) -> dict[Place, dict[str, str]]:
    wanted = (documents.seq[0] << KEY_BITS) + np.arange(lines.start, lines.stop)
    found = {}
    for row in documents.look_up("Sentence", ["tokens", "offsets", "text", "before"], wanted).to_pylist():
        sentence = Sentence(row["tokens"], None, row["offsets"], row["text"], before=row["before"] or "")
        for at, (before, token) in enumerate(written_tokens(sentence)):
            found[Place(row["idx"], at)] = {"before": before, "written": token}
    return found


def _entities(described: dict[int, Entity], here: pd.Series, followed: int | None) -> pd.DataFrame:
    """The most often mentioned here come first. The one that is `followed` is there even if this passage lacks it."""
    counts = Counter({followed: 0} if followed is not None and followed in described else {})
    counts.update(here.tolist())
    rows = [
        (entity, described[entity].name, count, len(described[entity].events), described[entity].entity_type)
        for entity, count in counts.items()
    ]
    rows.sort(key=lambda row: (-row[2], row[0]))
    return pd.DataFrame(rows, columns=["entity", "name", "mentions", "events", "entity_type"])
