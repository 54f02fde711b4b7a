"""What a training corpus and a test corpus must have in common, and what they must not."""

from verbmotif.graph.store.corpus import Corpus
from verbmotif.learning.pairs import pull_pairs
from verbmotif.learning.resolver.seen import check_unseen, document_marks
from verbmotif.support.errors import VerbmotifError


def check_apart(train: Corpus, test: Corpus) -> None:
    shared = test.catalog["name"][test.catalog["fingerprint"].isin(train.catalog["fingerprint"])]
    if len(shared):
        raise VerbmotifError(
            f"{len(shared)} test document(s), such as {shared.iloc[0]!r}, are also in corpus {train.name!r}, so "
            "scores would be too high: keep the two apart, or name just one corpus"
        )
    if train.port_set != test.port_set:
        raise VerbmotifError(
            f"corpus {train.name!r} has {train.port_set} ports, and {test.name!r} has {test.port_set} ones: load both "
            "with the same --ports"
        )
    marks = document_marks([pull_pairs(part, 0)[0] for part in train.ranges()])
    for part in test.ranges():
        check_unseen(marks, pull_pairs(part, 0)[0], test.owner, f"corpus {train.name!r} has")
