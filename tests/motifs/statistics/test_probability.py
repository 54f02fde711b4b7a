import pandas as pd
from builders import put, story

import verbmotif
from verbmotif.motifs.statistics.probability import motif_counts, motif_probability
from verbmotif.motifs.table import MotifTable


def test_a_probability_backs_off_from_motif_to_verb_to_corpus(embedded, tmp_path):
    linked, apart = ("arrest S:police D:man#1", "charge D:him#1"), ("arrest S:police D:man", "charge D:fee")
    put(embedded, [story("a", *linked), story("b", *apart), story("c", "see S:x", "go S:y")])
    verbmotif.write_motifs(embedded, tmp_path / "motifs[2].parquet")
    pairs = pd.DataFrame(
        [
            ("arrest", "SD", "D", "charge", "D", "D"),
            ("arrest", "SD", "S", "charge", "D", "D"),
            ("catch", "D", "D", "charge", "D", "D"),
            ("catch", "D", "D", "jail", "D", "D"),
        ],
        columns=["lemma_a", "frame_a", "role_a", "lemma_b", "frame_b", "role_b"],
    )
    counts = motif_counts([MotifTable.open(tmp_path / "motifs[2].parquet")], pairs)
    # One link: in two occurrences, among the four candidates of charge.D, and among all five pairs.
    assert motif_probability(counts).tolist() == [1 / 2, 0, 1 / 4, 1 / 5]
