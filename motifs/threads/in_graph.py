"""Threads in a store. `matching` follows the chains in the documents' skeletons.

One Cypher pattern for a whole thread would have to count the events in each gap, and takes LadybugDB seconds to plan.
"""

from functools import partial
from pathlib import Path

from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.cache.shelf import Shelf
from verbmotif.motifs.cache.skeletons import Skeletons, skeletons_of
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.search.matching import fitting_ports, fitting_verbs
from verbmotif.motifs.search.notation import Pattern, default_gaps
from verbmotif.motifs.search.occurrences import check_answerable
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.threads.matching import count_parts, match
from verbmotif.motifs.threads.table import ThreadSettings, write_partial
from verbmotif.support.progress import progress


def count_ranges(corpus: Corpus, threads: ThreadSettings, shelf: Shelf) -> list[Path]:
    """A partial table for each range of documents."""
    check_answerable(corpus, Pattern(()), threads.settings)

    def write(part: Skeletons, path: Path) -> None:
        write_partial(count_parts(part.flat(threads.settings), threads), threads, path)

    partials = []
    with progress(task="counting threads", unit=" documents", total=len(corpus)) as bar:
        for part in skeletons_of(corpus, shelf):
            partials.append(shelf.file("threads", (part.seq.tolist(), threads), partial(write, part)))
            bar.update(len(part.rows))
    return partials


def match_thread(
    skeletons: Skeletons, flat: FlatCorpus, pattern: Pattern, settings: CountSettings
) -> Numbers:
    """A row of ports for each occurrence."""
    allowed = {
        verb: fitting_verbs(skeletons, verb, settings)[flat.verb] & fitting_ports(skeletons, verb.port)
        for verb in set(pattern.verbs)
    }
    gaps = default_gaps(settings) if pattern.gaps is None else pattern.gaps
    return match(flat, settings, gaps, [allowed[verb] for verb in pattern.verbs])
