"""Motifs in the graph: a 2-way table as nodes that a pair of ports can be joined to, and what a query is told."""

import json
import logging
import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from verbmotif.cypher.tokens import uncommented
from verbmotif.graph.document import PORT_SETS
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.store.base import Store
from verbmotif.graph.store.corpus import open_corpus
from verbmotif.graph.store.motif_nodes import MOTIF, motif_counts, replace_motifs, version
from verbmotif.motifs.choosing import repeating_flags
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.settings import GENRES, CountSettings, stamped_settings
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support.errors import QueryError

# By label or by a property that only they have. The embedded engine ignores letter case.
_MOTIFS = re.compile(r"[:|&][\s`(]*Motif(Count)?\b|[.{,][\s`]*(lemma|frame|role)[AB]\b", re.IGNORECASE)

log = logging.getLogger("verbmotif")


def count_and_store(
    store: Store, corpus: str, genres: Sequence[str], settings: CountSettings, out: Path, min_count: int
) -> MotifTable:
    """Write the 2-way table to the Parquet file `out`, and put it in place of the corpus's stored motifs."""
    with store.writing():
        # Taken first, so that no change can slip in unnoticed.
        before = version(store, corpus)
        documents = open_corpus(store, corpus)
        table = count_motifs(documents.of_genres(genres), 2, settings, out, min_count)
        stamp = table.stamp
        others = {"genres": list(genres), "min_count": min_count, "arguments": stamp.arguments}
        count = {
            "chains": stamp.settings.chains,
            "window": stamp.settings.window,
            "flags": shlex.join(_flags(documents, stamp, genres)),
            "settings": json.dumps({"count": asdict(stamp.settings), **others, "ports": stamp.ports}),
            "version": before,
        }
        replace_motifs(store, corpus, count, (_nodes(part, corpus, stamp.ports) for part in table.parts()))
    return table


def reads_motifs(query: str) -> bool:
    return bool(_MOTIFS.search(uncommented(query)))


def warn_if_stale(store: Store, corpus: str | None) -> None:
    """For a user's own Cypher. None stands for all corpora."""
    if not (counts := motif_counts(store, corpus)):
        log.warning("%s", _absent(store, corpus))
    for count in counts:
        if count["stale"]:
            log.warning("%s", _stale(count))


def stored_settings(store: Store, corpus: str, asked: CountSettings) -> CountSettings:
    """What the corpus's motifs were counted with. An error unless they hold, and for the chains asked for."""
    if not (counts := motif_counts(store, corpus)):
        raise QueryError(_absent(store, corpus))
    count = counts[0]
    if count["stale"]:
        raise QueryError(_stale(count))
    settings = stamped_settings(json.loads(count["settings"])["count"])
    if asked.chains not in (None, settings.chains) or asked.min_probability not in (
        0,
        settings.min_probability,
    ):
        raise QueryError(
            f"the stored motifs of corpus {corpus!r} are based on {settings.basis}: for others, give the same "
            "--chains and --min-probability to `verbmotif motifs count --store`"
        )
    log.info("the stored motifs were counted with %s", count["flags"])
    return settings


def _absent(store: Store, corpus: str | None) -> str:
    owner, option = (store.name, "") if corpus is None else (f"corpus {corpus!r}", _corpus_option(corpus))
    return f"{owner} has no stored motifs: run `verbmotif motifs count --store{option}`"


def _stale(count: dict[str, Any]) -> str:
    command = f"verbmotif motifs count --store{_corpus_option(count['corpus'])} {count['flags']}"
    return f"the stored motifs of corpus {count['corpus']!r} are stale, as {count['stale']}: run `{command}`"


def _corpus_option(corpus: str) -> str:
    return f" --corpus {shlex.quote(corpus)}"


def _flags(documents: DocumentSet, stamp: Stamp, genres: Sequence[str]) -> list[str]:
    """The words of a command line that counts the same again."""
    words = repeating_flags(documents, stamp.settings)
    return words + ["--min-count", str(stamp.min_count)] * (stamp.min_count > 1) + GENRES.words(genres)


def _nodes(motifs: pa.Table, corpus: str, ports: str) -> pa.Table:
    """A row for each pair of roles that a motif's frames allow, so that every counted pair of ports finds one."""
    tables = []
    for role_a, role_b in product(PORT_SETS[ports], repeat=2):
        rows = motifs.filter(
            pc.and_(
                pc.match_substring(motifs["frame_a"], role_a), pc.match_substring(motifs["frame_b"], role_b)
            )
        )
        links = rows[f"links_{role_a}{role_b}"]
        columns = {name: rows[name] for name in ("occurrences", "documents", "linked")}
        columns |= {
            f"{part}{verb.upper()}": rows[f"{part}_{verb}"] for part in ("lemma", "frame") for verb in "ab"
        }
        same = {"corpus": corpus, "roleA": role_a, "roleB": role_b}
        columns |= {name: pa.repeat(value, len(rows)) for name, value in same.items()}
        columns |= {"links": links, "probability": pc.divide(links.cast(pa.float64()), rows["occurrences"])}
        tables.append(pa.table(columns, schema=MOTIF))
    return pa.concat_tables(tables)
