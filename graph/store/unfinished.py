"""Marks in a store for loads and removals that have not ended. Half a corpus must not pass for all of it.

To keep half a corpus on purpose: verbmotif query --write 'MATCH (u:VerbmotifUnfinished) DELETE u'
"""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

import pyarrow as pa

from verbmotif.graph.store.base import Store

REMOVAL = "removal"
_NAMES_SHOWN = 3


def load_task(inputs: Iterable[str | os.PathLike[str]]) -> str:
    """By the inputs' last names, so that the same load is known again after they have moved."""
    names = sorted({Path(path).resolve().name.encode(errors="replace").decode() for path in inputs})
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return f"load of {', '.join(names[:_NAMES_SHOWN])}{more}"


def unfinished_tasks(store: Store, corpus: str | None) -> list[tuple[str, str]]:
    """Each task with its corpus. None stands for all corpora."""
    schema = pa.schema({"corpus": pa.string(), "task": pa.string()})
    marks = store.table(store.read_query("store/unfinished"), {}, schema).to_pylist()
    return sorted((row["corpus"], row["task"]) for row in marks if corpus in (None, row["corpus"]))


def mark(store: Store, corpus: str, task: str) -> None:
    store.execute(store.read_query("store/mark"), {"id": f"{corpus}/{task}", "corpus": corpus, "task": task})


def unmark(store: Store, corpus: str, tasks: Collection[str] | None = None) -> None:
    """Of these tasks, or of all."""
    if marked := [task for _, task in unfinished_tasks(store, corpus) if tasks is None or task in tasks]:
        store.execute(store.read_query("store/unmark"), {"corpus": corpus, "tasks": marked})
