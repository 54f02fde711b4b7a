"""Draw random events from a collection of raw text to be checked, and sum up the verdicts.

python benchmarks/event_sample.py draw INPUT SEED > sample.csv     300 events, each marked in its sentence
python benchmarks/event_sample.py score [VERDICTS]                 by default event_verdicts.csv, beside this file

A verdict has what was found, whether its label, roles and negation are right (1 or 0), and the true modality.
"""

import random
import re
import sys
from pathlib import Path

import pandas as pd
from scipy.stats import binomtest

from verbmotif.loaders.inputs import list_files, read_pieces
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.trees import ParsedDocument

VERDICTS = Path(__file__).with_name("event_verdicts.csv")
EVENTS = 300
# The parser takes each paragraph alone, so a random set of them gives a random set of events.
CHARACTERS = 1_200_000


def paragraphs(path):
    for file in list_files([path]):
        for raw in read_pieces(file, ReadOptions(), ReadReport()):
            for found in re.finditer(r"\S.*?(?=\n[ \t]*\n|\Z)", raw.text, re.DOTALL):
                yield str(raw.doc_id), found.start(), found[0]


def events(name, start, text):
    sentences, offsets = parse_text(text, ReadOptions(), name)
    parsed = ParsedDocument(name, sentences=sentences, source=text, offsets=offsets)
    for verb in to_document(parsed, ReadOptions(), name).verbs:
        first = sum(len(sentence.tokens) for sentence in sentences[: verb.sent_idx])
        marks = {port.tok_idx: f"<{{}}:{port.gram_fct}>" for port in verb.ports} | {verb.tok_idx: "[[{}]]"}
        # A speech tag is often a sentence of its own.
        before = sentences[verb.sent_idx - 1].tokens[-8:] if verb.sent_idx else []
        own = (
            marks.get(n, "{}").format(token.form) for n, token in enumerate(sentences[verb.sent_idx].tokens)
        )
        yield {
            "document": name,
            "verb_start": start + offsets[first + verb.tok_idx][0],
            "label": verb.label,
            "frame": verb.frame,
            "modality": verb.modality,
            "sentence": " ".join([*(token.form for token in before), *own]),
        }


def draw(path, seed):
    rng, pool, found, size = random.Random(int(seed)), list(paragraphs(path)), [], 0
    for paragraph in rng.sample(pool, len(pool)):
        found += events(*paragraph)
        if (size := size + len(paragraph[2])) >= CHARACTERS:
            break
    pd.DataFrame(rng.sample(found, EVENTS)).to_csv(sys.stdout, index_label="number")


def share(right):
    low, high = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return f"{right.mean():.1%} ({low:.1%} to {high:.1%}) of {len(right)}"


def score(path=VERDICTS):
    for collection, rows in pd.read_csv(path).groupby("collection", sort=False):
        said, true = rows["modality"] == "actual", rows["true_modality"] == "actual"
        shares = {name: rows[f"{name}_right"] == 1 for name in ("label", "roles", "negation")}
        shares |= {"modality": rows["modality"] == rows["true_modality"], "actual or not": said == true}
        shares |= {"actual, precision": true[said], "actual, recall": said[true]}
        print(collection, *(f"  {name:18} {share(right)}" for name, right in shares.items()), sep="\n")


if __name__ == "__main__":
    {"draw": draw, "score": score}[sys.argv[1]](*sys.argv[2:])
