"""Threads in a store. Cypher chooses ports and reads the chains, and `matching` follows them.

One pattern for a whole thread would have to count the events in each gap, and takes LadybugDB seconds to plan.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.counting.filters import link_conditions
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.counting.links import SKIPPED, adapt, link_parameters
from verbmotif.motifs.search.names import warn_of_doubtful_verbs
from verbmotif.motifs.search.notation import ALPHABET, Pattern, VerbPattern, default_gaps
from verbmotif.motifs.search.occurrences import port_in_cypher, verb_in_cypher
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.threads.matching import count_parts, match
from verbmotif.motifs.threads.table import ThreadSettings, write_partial
from verbmotif.support.progress import progress

# A verb's or a port's key is its document's `seq` times this, plus its `idx`.
_DOCUMENT = 1 << 32


def count_ranges(corpus: Corpus, threads: ThreadSettings, folder: Path) -> list[Path]:
    """Write a partial table for each range of documents."""
    partials = []
    with progress(task="counting threads", unit=" verbs", total=corpus.verbs) as bar:
        for number, part in enumerate(corpus.ranges()):
            partials.append(folder / f"{number}.parquet")
            write_partial(count_parts(_read(part, threads.settings)[0], threads), threads, partials[-1])
            bar.update(part.verbs)
    corpus.check_unchanged()
    return partials


def find_threads(corpus: Corpus, pattern: Pattern, settings: CountSettings) -> pd.DataFrame:
    """As `find_places`, and then the `idx` of the thread's port on each verb."""
    gaps = default_gaps(settings) if pattern.gaps is None else pattern.gaps
    letters = ALPHABET[: len(pattern.verbs)]
    found = [np.empty((0, 1 + 2 * len(letters)), np.int64)]
    for part in corpus.ranges():
        fitting = {}
        for verb in dict.fromkeys(pattern.verbs):
            fitting[verb] = _fitting_ports(part, verb, settings)
            part = part.where(part.catalog["seq"].isin(fitting[verb] // _DOCUMENT))
        flat, verb_keys, port_keys = _read(part, settings)
        ports = match(flat, settings, gaps, [np.isin(port_keys, fitting[verb]) for verb in pattern.verbs])
        documents, places = np.divmod(port_keys[ports], _DOCUMENT)
        found.append(np.column_stack([documents[:, 0], verb_keys[flat.verb[ports]] % _DOCUMENT, places]))
    corpus.check_unchanged()
    columns = ["document", *(f"{kind}_{letter}" for kind in ("idx", "port") for letter in letters)]
    rows = pd.DataFrame(np.concatenate(found), columns=columns)
    rows["document"] = rows["document"].map(corpus.catalog.set_index("seq")["name"])
    warn_of_doubtful_verbs(corpus, pattern, len(rows), settings)
    return rows.sort_values(columns, ignore_index=True)


def _fitting_ports(part: Corpus, verb: VerbPattern, settings: CountSettings) -> Numbers:
    values = link_parameters(settings)
    conditions = verb_in_cypher("v", verb, settings, values) + port_in_cypher("p", verb.port, "p", values)
    return _keys(_table(part, "fitting", settings, values, conditions))


def _read(part: Corpus, settings: CountSettings) -> tuple[FlatCorpus, Numbers, Numbers]:
    """The documents laid end to end, and the keys of their verbs and ports."""
    values = link_parameters(settings)
    fits = link_conditions("p", "p", replace(settings, skip_participants=False))
    verbs = _table(part, "verbs", settings, values, [], signature=pa.string())
    kinds = {"verb": pa.int64(), "role": pa.int64(), "participant": pa.bool_(), "fits": pa.bool_()}
    ports = _table(part, "ports", settings, values, fits, **kinds)
    edges = _table(part, "edges", settings, values, [], target=pa.int64())
    verb_keys, port_keys = _keys(verbs), _keys(ports)
    antecedent = np.full(len(ports), -1)
    # Ports that are gone mean that the corpus has changed, which the callers check.
    sources, targets = (pd.Index(port_keys).get_indexer(_keys(edges, end)) for end in ("idx", "target"))
    antecedent[sources[sources > targets]] = targets[sources > targets]
    signatures = verbs["signature"].combine_chunks().dictionary_encode()
    signature = np.asarray(signatures.indices, np.int64)
    flat = FlatCorpus(
        signatures=signatures.dictionary,
        signature=signature,
        document=np.unique(verb_keys // _DOCUMENT, return_inverse=True)[1],
        verb=np.searchsorted(verb_keys, _keys(ports, "verb")),
        role=np.asarray(ports["role"], np.int64),
        antecedent=antecedent,
        participant=np.asarray(ports["participant"], bool) & settings.skip_participants,
        skipped=signature == signatures.dictionary.index(SKIPPED).as_py(),
        unfit=~np.asarray(ports["fits"], bool),
    )
    return flat, verb_keys, port_keys


def _table(
    part: Corpus,
    name: str,
    settings: CountSettings,
    values: dict[str, Any],
    conditions: list[str],
    **columns: pa.DataType,
) -> pa.Table:
    """The rows of a query in text order, with `conditions` in place of its `(true)`."""
    query = part.store.read_query(f"threads/{name}").replace(
        "(true)", f"({' AND '.join(conditions) or 'true'})"
    )
    schema = pa.schema({"doc": pa.int64(), "idx": pa.int64(), **columns})
    # Single edges are read, whatever the relation.
    found = part.table(adapt(query, part, replace(settings, relation="coref")), schema, **values)
    return found.sort_by([("doc", "ascending"), ("idx", "ascending")])


def _keys(rows: pa.Table, column: str = "idx") -> Numbers:
    return np.asarray(rows["doc"], np.int64) * _DOCUMENT + np.asarray(rows[column], np.int64)
