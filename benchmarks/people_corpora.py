"""LitBank and GAP as documents to learn people from, parsed as raw text."""

import csv
import re
import tarfile
from collections import defaultdict
from pathlib import Path

from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.coreference import TokenOffsets
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.trees import ParsedDocument, Span


def parsed(name, text, mentions, *, annotated):
    """`mentions` have an entity, and their first and last character."""
    options = ReadOptions(mentions=True)
    sentences, offsets = parse_text(text, options, name)
    tokens = TokenOffsets(offsets)
    spans = [Span(entity, own) for entity, first, last in mentions if (own := tokens.tokens(first, last))]
    given = ParsedDocument(
        name, annotated=annotated, sentences=sentences, spans=spans, source=text, offsets=offsets
    )
    return to_document(given, options, name)


def gap(path):
    """Only one pronoun and two names of a snippet are labelled, so it does not count as annotated."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            right = next((name for name in "AB" if row[f"{name}-coref"] == "TRUE"), None)
            mentions = [
                (
                    right if name == "Pronoun" else name,
                    (at := int(row[f"{name}-offset"])),
                    at + len(row[name]) - 1,
                )
                for name in ("A", "B", "Pronoun")
            ]
            if right:
                yield parsed(row["ID"], row["Text"], mentions, annotated=False)


def litbank(folder, novels):
    """Each opening as its book has it, with paragraphs, and as LitBank's tokens on one line."""
    with tarfile.open(novels) as archive:
        books = {
            Path(file.name).stem: archive.extractfile(file).read().decode("utf-8-sig") for file in archive
        }
    for path in sorted(Path(folder, "conll").iterdir()):
        name, rows = path.stem.removesuffix("_brat"), path.read_text("utf-8").splitlines()
        sentences = [part.splitlines() for part in "\n".join(rows[1:-1]).split("\n\n")]
        tokens = {(s, t): row.split("\t")[3] for s, own in enumerate(sentences) for t, row in enumerate(own)}
        labels = _labels(Path(folder), path.stem)
        for kind, text in ("book", books[name].replace("\r\n", "\n")), ("line", " ".join(tokens.values())):
            if places := _aligned(tokens, text):
                start, stop = min(places.values())[0], max(places.values())[1] + 1
                mentions = [(entity, places[a][0] - start, places[b][1] - start) for entity, a, b in labels]
                yield parsed(f"{name}/{kind}", text[start:stop], mentions, annotated=True)


def _labels(folder, stem):
    """The entity and the first and last token of each mention. A quotation's opening mark stands for its speaker."""
    rows = defaultdict(list)
    for part in ("mentions", "quotations"):
        for line in (folder / part / f"{stem}.ann").read_text("utf-8").splitlines():
            kind, *cells = line.split("\t")
            rows[kind].append(cells)
    entity = {cells[0]: cells[1] for cells in rows["COREF"] + rows["ATTRIB"]}
    spans = [(cells[0], *map(int, cells[1:5])) for cells in rows["MENTION"]]
    spans += [(cells[0], *map(int, cells[1:3] * 2)) for cells in rows["QUOTE"]]
    return [(entity.get(key, key), (a, b), (c, d)) for key, a, b, c, d in spans]


def _aligned(tokens, text):
    """Each token's first and last character, if the text has just these in a row."""
    letters = [found.start() for found in re.finditer(r"\S", text[:400_000])]
    at, places = "".join(text[:400_000].split()).find("".join(tokens.values())), {}
    if at < 0:
        return None
    for key, token in tokens.items():
        places[key] = letters[at], letters[(at := at + len(token)) - 1]
    return places
