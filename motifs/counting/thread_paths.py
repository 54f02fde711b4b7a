"""What a thread is. Counting and finding both go through `_paths`.

One Cypher pattern for a whole thread would have to count the events in each gap, and takes LadybugDB seconds to plan.

An entity's events are the verbs that have a port of it. A step joins two of its ports that `--relation entity`
would link, with at most `gaps` of its events between them. A thread is a row of ports that steps join.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import Numbers
from verbmotif.motifs.columns import split_signatures
from verbmotif.motifs.counting.kernel import FlatCorpus, chain_starts, links
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError

# Threads multiply with each gap and event, so they are listed in parts. These bound the memory.
THREADS_PER_PART = 500_000
MOST_IN_A_PART = 10_000_000


def thread_counts(
    corpus: FlatCorpus, settings: CountSettings, length: int, gaps: int
) -> Iterator[list[pa.Array]]:
    """The columns of partial tables, in which documents add up too."""
    names, name = _names(corpus)
    roles = pa.array(list(ROLES))
    for ports in thread_events(corpus, settings, length, gaps):
        verbs = corpus.verb[ports]
        events = {
            str(n): column for n, column in enumerate((name[verbs] * len(ROLES) + corpus.role[ports]).T)
        }
        found = (
            pa.table({**events, "doc": corpus.document[verbs[:, 0]]})
            .group_by(list(events), use_threads=False)
            .aggregate([("doc", "count"), ("doc", "count_distinct")])
        )
        columns = []
        for event in events:
            lemma, role = np.divmod(found[event].to_numpy(), len(ROLES))
            columns += [names.take(lemma), roles.take(role)]
        yield [*columns, found["doc_count"], found["doc_count_distinct"]]


def thread_events(corpus: FlatCorpus, settings: CountSettings, length: int, gaps: int) -> Iterator[Numbers]:
    """All threads as rows of ports, in parts. Equal verbs in equal roles count once."""
    for ports in _paths(corpus, settings, gaps, [np.ones(len(corpus.verb), bool)] * length):
        yield ports[_is_first(corpus.verb[ports] * len(ROLES) + corpus.role[ports])]


def thread_ports(
    corpus: FlatCorpus, settings: CountSettings, gaps: int, allowed: Sequence[NDArray[np.bool_]]
) -> Numbers:
    """A row of ports for each row of verbs that a thread runs through, with its nth port in `allowed[n]`."""
    parts = _paths(corpus, settings, gaps, allowed)
    return np.concatenate([ports[_is_first(corpus.verb[ports])] for ports in parts])


def _paths(
    corpus: FlatCorpus, settings: CountSettings, gaps: int, allowed: Sequence[NDArray[np.bool_]]
) -> Iterator[Numbers]:
    """The threads as rows of ports, in one part or more."""
    earlier, later = _steps(corpus, settings, gaps)
    # In how many ways a thread can be finished from each port. So none is begun in vain.
    ways, onward = allowed[-1].astype(float), list[tuple[Numbers, Numbers]]()
    for wanted in reversed(allowed[:-1]):
        useful = ways[later] > 0
        onward.insert(0, (earlier[useful], later[useful]))
        ways = wanted * np.bincount(earlier, ways[later], len(wanted))
    for starts in _parts(corpus, ways):
        ports = starts[:, None]
        for sources, targets in onward:
            first = np.searchsorted(sources, ports[:, -1])
            counts = np.searchsorted(sources, ports[:, -1], "right") - first
            steps = np.arange(counts.sum()) + np.repeat(first - np.cumsum(counts) + counts, counts)
            ports = np.column_stack([np.repeat(ports, counts, axis=0), targets[steps]])
        yield ports


def _steps(corpus: FlatCorpus, settings: CountSettings, gaps: int) -> tuple[Numbers, Numbers]:
    """The earlier and the later port of each step, sorted."""
    event, found = _event_numbers(corpus, settings), [np.empty((2, 0), np.int64)]
    for later, earlier in links(corpus, replace(settings, relation="entity")):
        found.append(np.stack([earlier, later])[:, event[later] - event[earlier] <= gaps + 1])
    earlier, later = np.concatenate(found, axis=1)
    order = np.lexsort((later, earlier))
    return earlier[order], later[order]


def _event_numbers(corpus: FlatCorpus, settings: CountSettings) -> Numbers:
    """For each port, a number that goes up by one with each event of its entity."""
    first, entity = corpus.antecedent < 0, chain_starts(corpus.antecedent)
    new = first | (corpus.verb != corpus.verb[corpus.antecedent])
    if settings.relation == "entity":
        new &= ~corpus.skipped[corpus.verb]
    order, numbers = np.argsort(entity, kind="stable"), np.empty_like(entity)
    numbers[order] = np.cumsum(new[order])
    return numbers


def _parts(corpus: FlatCorpus, ways: NDArray[np.float64]) -> Iterator[Numbers]:
    """The first ports. Those of one lemma in one document stay together, so no thread counts a document twice."""
    starts = np.flatnonzero(ways)
    names, name = _names(corpus)
    group = corpus.document[corpus.verb[starts]] * len(names) + name[corpus.verb[starts]]
    starts, group = starts[np.argsort(group, kind="stable")], np.sort(group)
    before = np.cumsum(ways[starts]) - ways[starts]
    part = before[np.searchsorted(group, group)] // THREADS_PER_PART
    for ports in np.split(starts, np.flatnonzero(np.diff(part)) + 1):
        if ways[ports].sum() > MOST_IN_A_PART:
            raise VerbmotifError(
                "one document has millions of such threads: allow fewer gaps or events, or a smaller --window"
            )
        yield ports


def _names(corpus: FlatCorpus) -> tuple[pa.Array, Numbers]:
    """The distinct lemmas, and each verb's place among them."""
    encoded = split_signatures(corpus.signatures)[0].dictionary_encode()
    return encoded.dictionary, np.asarray(encoded.indices, np.int64)[corpus.signature]


def _is_first(rows: Numbers) -> NDArray[np.bool_]:
    return ~np.asarray(pd.DataFrame(rows).duplicated(), bool)
