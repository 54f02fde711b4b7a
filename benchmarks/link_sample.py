"""Draw random links from a corpus to be checked, and sum up the verdicts.

python benchmarks/link_sample.py draw DB CORPUS > sample.csv    200 linked pairs of verbs, marked in their sentences
python benchmarks/link_sample.py score [VERDICTS]               by default link_verdicts.csv, beside this file

A verdict says whether the linked words are of one entity, and whether they have these roles in real events (1 or 0).
"""

import sys
from pathlib import Path

import pandas as pd
from event_sample import share

import verbmotif

VERDICTS = Path(__file__).with_name("link_verdicts.csv")
PAIRS = 200


def draw(db, corpus):
    with verbmotif.Graph(db) as graph:
        verbmotif.find_motif(graph, "* < *", corpus, sample=PAIRS, context=2).to_csv(sys.stdout, index=False)


def score(path=VERDICTS):
    for collection, rows in pd.read_csv(path).groupby("collection", sort=False):
        entity, roles, apart = rows["entity_right"] == 1, rows["roles_right"] == 1, rows["one_word"] == 0
        shares = {"one entity": entity, "one entity, of two words": entity[apart], "roles": roles}
        shares |= {
            "both": entity & roles,
            "both, from probability 0.8": (entity & roles)[rows["probability"] >= 0.8],
        }
        print(collection, *(f"  {name:28} {share(right)}" for name, right in shares.items()), sep="\n")


if __name__ == "__main__":
    {"draw": draw, "score": score}[sys.argv[1]](*sys.argv[2:])
