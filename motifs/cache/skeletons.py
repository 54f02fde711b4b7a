"""Skeletons of stored documents: all that counting and searching ask of them, whatever the settings.

A user's query can leave a document *irregular*: with a gap among its verbs, two antecedents for a port, an edge into
another document or a missing property. Only Cypher says what motifs such a document has.
"""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import feather

from verbmotif.graph.document import ROLES
from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.store.tables import KEY_BITS
from verbmotif.motifs.cache.corpora import documents_key
from verbmotif.motifs.cache.shelf import Shelf, file_name
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.parallel import map_ahead

Mask = NDArray[np.bool_]

_INT, _STRING, _BOOL = pa.int64(), pa.string(), pa.bool_()
_VERB = dict.fromkeys(("lemma", "phrasal", "preposition", "frame", "voice"), _STRING)
_VERB |= dict.fromkeys(("negated", "light"), _BOOL)
_PORT = dict.fromkeys(("entityType", "animacy", "preposition"), _STRING) | {"participant": _BOOL}
_EDGE = {"target": _INT, "entity": _INT, "probability": pa.float64()}
# Verbs times the window, which is what the memory of counting grows with.
_PAIRS_AT_ONCE = 1_200_000


@dataclass(frozen=True, eq=False)
class Skeletons:
    """`rows` has a row for each document: its `seq`, whether it is `regular`, and lists for its verbs and ports."""

    rows: pa.Table

    @property
    def seq(self) -> Numbers:
        return np.asarray(self.rows["seq"], np.int64)

    @property
    def regular(self) -> Mask:
        return np.asarray(self.rows["regular"], bool)

    @cached_property
    def verb_of_port(self) -> Numbers:
        return self.numbers("port.verb") + self._before("verb.idx")

    def where(self, keep: Mask) -> "Skeletons":
        return self if keep.all() else Skeletons(self.rows.filter(keep))

    def pieces(self, window: int) -> Iterator["Skeletons"]:
        """Whole documents, few enough to be counted at once."""
        verbs = self._lengths("verb.idx")
        piece = (np.cumsum(verbs) - verbs) * window // _PAIRS_AT_ONCE
        for start, length in zip(*np.unique(piece, return_index=True, return_counts=True)[1:], strict=True):
            yield Skeletons(self.rows.slice(start, length))

    def values(self, column: str) -> pa.Array:
        """Of all verbs or ports, laid end to end."""
        return pc.list_flatten(self.rows[column]).combine_chunks()

    def numbers(self, column: str) -> Numbers:
        return np.asarray(self.values(column), np.int64)

    def holds(self, column: str) -> Mask:
        return np.asarray(pc.fill_null(self.values(column), False), bool)

    def among(self, column: str, allowed: Collection[str]) -> Mask:
        return is_among(self.values(column), allowed)

    def has_lemma(self, lemmas: Collection[str]) -> Mask:
        """With its particle or without."""
        return self.among("verb.lemma", lemmas) | self.among("verb.phrasal", lemmas)

    def names(self, settings: CountSettings) -> pa.Array:
        """The twin of `filters.verb_name`."""
        names = pc.fill_null(self.values("verb.phrasal" if settings.particles else "verb.lemma"), "")
        if not settings.prepositions:
            return names
        return pc.coalesce(pc.binary_join_element_wise(names, self.values("verb.preposition"), " "), names)

    def flat(self, settings: CountSettings) -> FlatCorpus:
        frames = pc.fill_null(self.values("verb.frame"), "")
        signatures = pc.binary_join_element_wise(self.names(settings), frames, ".").dictionary_encode()
        antecedent = self.numbers("port.PREDICTED" if settings.predicted else "port.COREF")
        if settings.min_probability:
            antecedent[np.asarray(self.values("port.probability")) < settings.min_probability] = -1
        return FlatCorpus(
            signatures=signatures.dictionary,
            signature=np.asarray(signatures.indices, np.int64),
            document=np.repeat(np.arange(len(self.rows)), self._lengths("verb.idx")),
            verb=self.verb_of_port,
            role=self.numbers("port.role"),
            antecedent=np.where(antecedent < 0, -1, antecedent + self._before("port.idx")),
            participant=self.holds("port.participant") & settings.skip_participants,
            skipped=self._skipped(settings),
            unfit=self._unfit(settings),
        )

    def _skipped(self, settings: CountSettings) -> Mask:
        skipped = self.holds("verb.light") & settings.skip_light
        if settings.negated is not None:
            skipped |= self.holds("verb.negated") != settings.negated
        if settings.voice:
            skipped |= ~self.among("verb.voice", [settings.voice])
        return skipped | self.has_lemma(settings.skip_verbs) if settings.skip_verbs else skipped

    def _unfit(self, settings: CountSettings) -> Mask:
        unfit = np.zeros(len(self.verb_of_port), bool)
        if settings.entity_types:
            unfit |= ~self.among("port.entityType", settings.entity_types)
        return unfit | ~self.among("port.animacy", [settings.animacy]) if settings.animacy else unfit

    def _lengths(self, column: str) -> Numbers:
        return np.asarray(pc.list_value_length(self.rows[column]), np.int64)

    def _before(self, column: str) -> Numbers:
        """For each port, how many verbs or ports the documents before its own have."""
        lengths = self._lengths(column)
        return np.repeat(np.cumsum(lengths) - lengths, self._lengths("port.idx"))


def is_among(values: pa.Array, allowed: Collection[str]) -> Mask:
    return np.asarray(pc.is_in(values, pa.array(list(allowed), _STRING)), bool)


def skeletons_of(corpus: Corpus, shelf: Shelf) -> Iterator[Skeletons]:
    """Each document once, in parts and in no particular order. Those that are not kept yet are read, and kept."""
    missing = corpus.catalog["seq"].to_numpy()
    for name in shelf.names("skeletons"):
        first, last = name.split("-")[1:3] if name.count("-") == 3 else ("", "")
        overlaps = (first + last).isdecimal() and ((missing >= int(first)) & (missing <= int(last))).any()
        if overlaps and (path := shelf.fetch(name)):
            kept = Skeletons(feather.read_table(path))
            if (wanted := np.isin(kept.seq, missing)).any():
                missing = missing[~np.isin(missing, kept.seq)]
                yield kept.where(wanted)

    def read(part: Corpus) -> Skeletons:
        found = read_skeletons(part)
        if shelf.folder:
            name = file_name(f"skeletons-{found.seq[0]}-{found.seq[-1]}", documents_key(part))
            feather.write_feather(found.rows, shelf.scratch / name, "zstd")
            shelf.keep(name)
        return found

    ranges, at_once = corpus.where(corpus.catalog["seq"].isin(missing)).ranges(), corpus.store.parallel_reads
    with ThreadPoolExecutor(at_once) as threads:
        yield from map_ahead(threads, read, ranges, at_once)


def read_skeletons(part: Corpus) -> Skeletons:
    """From the graph, which is only asked for columns. An irregular document is read as well as it can be."""
    seq = part.catalog["seq"].to_numpy()
    verbs = _read(part, "verbs", _VERB)
    ports = _read(part, "ports", _PORT | {"verb": _INT, "role": _INT, "gramFct": _STRING})
    edges = {label: _read(part, "edges", _EDGE, label) for label in ("COREF", "PREDICTED")}
    part.check_unchanged()
    verb_keys, port_keys = _keys(verbs, "idx"), _keys(ports, "idx")
    first_verb, first_port = (np.searchsorted(_numbers(rows, "doc"), seq) for rows in (verbs, ports))
    of_verb, of_port = (np.searchsorted(seq, _numbers(rows, "doc")) for rows in (verbs, ports))
    verb = np.searchsorted(verb_keys, _keys(ports, "verb"))
    role = pc.index_in(ports["gramFct"], pa.array(list(ROLES))).fill_null(0).to_numpy()

    odd_verbs = _numbers(verbs, "idx") != np.arange(len(verbs)) - first_verb[of_verb]
    odd_verbs |= _lacks(verbs, "lemma", "phrasal", "frame", "negated", "light")
    odd_ports = (np.diff(port_keys, prepend=-1) == 0) | (np.diff(verb, prepend=0) < 0)
    odd_ports |= _lacks(ports, "idx", "participant") | (role != _numbers(ports, "role"))
    odd_ports |= ~is_among(ports["gramFct"], ROLES)
    irregular = [seq[of_verb[odd_verbs]], seq[of_port[odd_ports]]]

    of_ports = {"idx": _numbers(ports, "idx"), "verb": verb - first_verb[of_port], "role": role}
    probability = np.ones(len(ports))
    for label, rows in edges.items():
        source, target = (_places(port_keys, _keys(rows, end)) for end in ("idx", "target"))
        sound = (target >= 0) & (source > target) & (np.diff(source, prepend=-1) != 0)
        within = _numbers(rows, "entity") >> KEY_BITS == _numbers(rows, "doc")
        irregular.append(_numbers(rows, "doc")[~(sound & within)])
        source, target = source[sound], target[sound]
        of_ports[label] = np.full(len(ports), -1)
        of_ports[label][source] = target - first_port[of_port[source]]
        if label == "PREDICTED":
            probability[source] = rows["probability"].fill_null(1.0).to_numpy()[sound]

    columns = {"verb.idx": pa.array(_numbers(verbs, "idx")), "port.probability": pa.array(probability)}
    columns |= {f"port.{name}": pa.array(values.astype(np.int32)) for name, values in of_ports.items()}
    columns |= {f"verb.{name}": verbs[name].combine_chunks() for name in _VERB}
    columns |= {f"port.{name}": ports[name].combine_chunks() for name in _PORT}
    offsets = {"verb": np.append(first_verb, len(verbs)), "port": np.append(first_port, len(ports))}
    lists = {
        name: pa.ListArray.from_arrays(pa.array(offsets[name[:4]], pa.int32()), values)
        for name, values in columns.items()
    }
    return Skeletons(pa.table({"seq": seq, "regular": ~np.isin(seq, np.concatenate(irregular)), **lists}))


def _read(part: Corpus, name: str, columns: dict[str, pa.DataType], edges: str = "COREF") -> pa.Table:
    query = part.store.read_query(f"cache/{name}").replace(":COREF]", f":{edges}]")
    found = part.table(query, pa.schema({"doc": _INT, "idx": _INT, **columns}))
    return found.take(np.argsort(_keys(found, "idx"), kind="stable"))


def _numbers(rows: pa.Table, column: str) -> Numbers:
    return np.asarray(rows[column].fill_null(-1), np.int64)


def _keys(rows: pa.Table, column: str) -> Numbers:
    """They sort by document whatever a query has made of `column`."""
    return np.asarray((_numbers(rows, "doc") << 32) + _numbers(rows, column).clip(-1, 1 << 31), np.int64)


def _places(keys: Numbers, wanted: Numbers) -> Numbers:
    """Of each wanted key among the sorted `keys`, or -1."""
    places = np.searchsorted(keys, wanted)
    return np.where(np.append(keys, -2)[places] == wanted, places, -1)


def _lacks(rows: pa.Table, *columns: str) -> Mask:
    return np.asarray(np.any([np.asarray(rows[name].is_null(), bool) for name in columns], axis=0))
