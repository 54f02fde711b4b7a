"""Another system's coreference as decisions on our candidate pairs.

That system has parsed the documents itself, so it has other verbs and ports than the gold annotation.
A gold port that finds no partner counts against that system's recall.
"""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
import pandas as pd

from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.pairs import Candidates, Rows, pull_pairs
from verbmotif.learning.ranking import Flags
from verbmotif.motifs.counting.kernel import nearest_mentions
from verbmotif.support.errors import VerbmotifError

# What tools add to a document's name: their input file's ending, or CoNLL-2012's first part.
_ENDINGS = re.compile(r"(\.(txt|text|sgm|xml|json|conllu?|000))+$")
# Below this share of ports in the same place, the two count tokens or sentences differently.
_SAME_TOKENS = 0.5


@dataclass(frozen=True, eq=False)
class Alignment:
    links: Flags  # for each candidate pair, whether the other system links it
    covered: Flags  # for each candidate pair, whether the other system has its document
    method: pd.Series  # for each port: "position", "lemma and role", "unaligned" or "document missing"


def entity_links(candidates: Candidates, entity: Rows) -> Flags:
    """Marks the pairs that join a port to the nearest earlier port of its entity. -1 is "in no entity"."""
    previous = nearest_mentions(entity)
    return np.asarray((previous[candidates.source] == candidates.target) & (entity[candidates.source] >= 0))


def align(candidates: Candidates, other: Corpus) -> Alignment:
    """Carry the entities of `other` over to the ports of `candidates`."""
    ports = candidates.ports
    partners = _partner_documents(ports["document"].unique(), other)
    found, answer = pull_pairs(other.where(other.catalog["name"].isin(list(partners.values()))), 1)

    entity, method = np.full(len(ports), -1), np.full(len(ports), "document missing", object)
    their_rows = found.ports.groupby("document").indices
    for name, ours in ports[ports["document"].isin(list(partners))].groupby("document"):
        theirs = found.ports.take(their_rows.get(partners[name], []))
        by_position = _by_position(ours, theirs)
        by_lemma = _by_lemma(ours, theirs, by_position)
        method[ours.index] = "unaligned"
        for label, matches in (("position", by_position), ("lemma and role", by_lemma)):
            method[list(matches)] = label
            entity[list(matches)] = answer.entity[list(matches.values())]
    covered = np.asarray(method[candidates.source] != "document missing")
    return Alignment(entity_links(candidates, entity), covered, pd.Series(method))


def _partner_documents(names: Iterable[str], other: Corpus) -> dict[str, str]:
    """The name in `other` of each document that it has. An equal name goes before a similar one."""
    names, theirs = list(names), set(other.catalog["name"])
    similar = {_ENDINGS.sub("", name): name for name in sorted(theirs.difference(names))}
    partners = {}
    for name in names:
        if partner := name if name in theirs else similar.pop(_ENDINGS.sub("", name), None):
            partners[name] = partner
    if not partners:
        raise VerbmotifError(
            f"corpus {other.name!r} has none of the test documents: it has {min(theirs)!r}, and they have names "
            f"such as {names[0]!r}. Load the system's output on the test documents, under their names"
        )
    return partners


def _by_position(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[int, int]:
    """Ports on the same word in the same place. Of several on one token, the one of the same verb is taken."""
    place = ["verb_sentIdx", "tokIdx", "tok"]
    matches: dict[int, int] = {}
    for keys in ([*place, "verb_tokIdx"], place):
        left, right = (side[keys].dropna().reset_index() for side in (ours, theirs))
        joined = left.merge(right, on=keys)
        matches = dict(zip(joined["index_x"], joined["index_y"], strict=True)) | matches
    return matches if len(matches) >= _SAME_TOKENS * min(len(ours), len(theirs)) else {}


def _by_lemma(ours: pd.DataFrame, theirs: pd.DataFrame, placed: dict[int, int]) -> dict[int, int]:
    """The other ports, by verb lemma and role. Text order and the placed ports tell recurring verbs apart."""

    def keys(ports: pd.DataFrame, anchors: dict[int, int]) -> list[Hashable]:
        described = zip(ports.index, ports["verb_lemma"].str.casefold(), ports["gramFct"], strict=True)
        return [anchors.get(row, (lemma, role)) for row, lemma, role in described]

    anchors = {row: row for row in placed.values()}
    matcher = SequenceMatcher(None, keys(ours, placed), keys(theirs, anchors), autojunk=False)
    return {
        ours.index[start + step]: theirs.index[their_start + step]
        for start, their_start, size in matcher.get_matching_blocks()
        for step in range(size)
        if ours.index[start + step] not in placed
    }
