"""A stored corpus as the papers have it, for their experiments and presets."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from verbmotif.api.graph import Graph, store_of
from verbmotif.graph.store.corpus import Corpus, read_corpus
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import scratch_folder

log = logging.getLogger("verbmotif")


@contextmanager
def with_basic_arguments(corpus: Corpus) -> Iterator[Corpus]:
    """Propagation cannot be undone, so an annotated corpus that has it is read again, into a temporary store."""
    inputs = sorted(corpus.inputs()) if corpus.arguments != "basic" else []
    if not inputs:
        if corpus.arguments != "basic":
            log.warning(
                "%s has propagated arguments and no files to read again: the papers' are basic", corpus.owner
            )
        yield corpus
        return
    log.info("the papers count basic arguments, so %s is read again from its files", corpus.owner)
    read: dict[str, Any] = dict(corpus.remembered.get("read", {})) | {
        "arguments": "basic",
        "annotated": True,
        "ports": corpus.port_set,
        "mentions": any(len(part.read("Mention", ())) for part in corpus.ranges()),
        "reparse": not corpus.read("Document", ["parser"])["parser"].null_count,
    }
    with scratch_folder() as folder, Graph(folder / "store.db") as graph:
        if present := [path for path in inputs if Path(path).exists()]:
            graph.load(present, corpus.name, **read)
        found = read_corpus(store_of(graph), corpus.name) if present else None
        again = found and found.where(found.catalog["fingerprint"].isin(corpus.catalog["fingerprint"]))
        if not again or sorted(again.catalog["fingerprint"]) != sorted(corpus.catalog["fingerprint"]):
            raise VerbmotifError(
                f"{corpus.owner} has propagated arguments, and its files are gone or have changed: for the papers' "
                "settings, load them into another corpus with --arguments basic"
            )
        yield replace(again, left_out=corpus.left_out)
