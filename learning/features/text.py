"""A document's tokens end to end, with their trees and their layout."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np

from verbmotif.graph.document import Document
from verbmotif.graph.sentences import NO_ANALYSIS, analysis_of, token_spans
from verbmotif.learning.pairs import Candidates
from verbmotif.loaders.syntax.cleaning.steps import clean
from verbmotif.loaders.syntax.english import straighten

_NO_WORD = re.compile(r"\W+")


class Text:
    """Each list has an item for each token, and a token's number in them is its `place`."""

    def __init__(self, document: Document, ports: Sequence[tuple[int, int, int, bool, str]] = ()) -> None:
        """A port has its sentence, its token and its verb's, whether it is the subject, and who speaks."""
        lines = [line.split(" ") for line in document.text.split("\n")] if document.text else []
        trees = document.trees.split("\n")
        self.forms = list(chain(*lines))
        self.words = [straighten(form).lower() for form in self.forms]
        self.first = [0, *accumulate(map(len, lines))]  # of each sentence
        self.sentence = [number for number, line in enumerate(lines) for _ in line]
        tags = []
        for line, tree in zip(lines, chain(trees, [""] * len(lines)), strict=False):
            own = list(map(analysis_of, tree.split(" ")))
            fits = len(own) == len(line) and all(tag[3] < len(line) for tag in own)
            tags += own if fits else [NO_ANALYSIS] * len(line)
        self.upos: list[str] = [tag[0] for tag in tags]
        self.pos: list[str] = [tag[1] for tag in tags]
        self.relation: list[str] = [tag[2] for tag in tags]
        self.ner: list[str] = [tag[4] for tag in tags]
        self.head: list[int] = [
            self.first[line] + tag[3] if tag[3] >= 0 else -1
            for line, tag in zip(self.sentence, tags, strict=True)
        ]
        source = clean(document.source if document.offsets else "")
        spans = source.from_source(list(chain(*token_spans(document)))).tolist()
        between = (source.text[one[1] : other[0]] for one, other in pairwise(spans))
        # The text before each token, without tags and page heads. Where that is not known, it is a space.
        self.gaps = ["\n\n", *between] if spans and len(spans) == len(self) else [" "] * len(self)
        # Each verb's subject, also one that it shares with another verb.
        self.subjects = {
            self.place(sentence, verb): self.place(sentence, token)
            for sentence, token, verb, is_subject, _ in ports
            if is_subject
        }
        self.subjects.pop(-1, None)
        self.arguments = [self.place(sentence, token) for sentence, token, *_ in ports]
        # Who says each sentence, where the input names speakers.
        self.voices = {sentence: speaker for sentence, *_, speaker in ports if speaker}

    def __len__(self) -> int:
        return len(self.forms)

    def word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else ""

    def place(self, sentence: int, token: int) -> int:
        """Or -1, if the text has no such token."""
        known = (
            0 <= sentence < len(self.first) - 1
            and 0 <= token < self.first[sentence + 1] - self.first[sentence]
        )
        return self.first[sentence] + token if known else -1

    def written(self, start: int, stop: int) -> str:
        parts = (" " * bool(self.gaps[place]) + self.forms[place] for place in range(start, stop))
        return "".join(parts).strip().replace(" - ", "-")

    @cached_property
    def children(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for place, head in enumerate(self.head):
            found[head].append(place)
        return dict(found)

    def child(self, place: int, *relations: str) -> int:
        """The leftmost with one of these relations, or -1."""
        for child in self.children.get(place, ()):
            if self.relation[child] in relations:
                return child
        return -1

    @cached_property
    def paragraph(self) -> list[int]:
        """In wrapped text, a line's end is not a paragraph's unless an empty or indented line follows."""
        ends = [place for place, gap in enumerate(self.gaps) if "\n" in gap]
        wrapped = sum(self.forms[place][:1].islower() for place in ends) > len(ends) / 8
        indented = sum(self.gaps[place][-1] != "\n" for place in ends) < len(ends) / 2
        opens = [0] * len(self)
        for place in ends[1:]:
            gap = self.gaps[place]
            opens[place] = not wrapped or gap.count("\n") > 1 or (indented and gap[-1] != "\n")
        return list(accumulate(opens))

    @cached_property
    def has_paragraphs(self) -> bool:
        return bool(self.forms) and self.paragraph[-1] > 0

    def is_punctuation(self, place: int) -> bool:
        return not 0 <= place < len(self) or bool(_NO_WORD.fullmatch(self.forms[place]))


def texts_of(candidates: Candidates) -> dict[int, Text]:
    """Of the documents that have trees and ports, by their `doc`."""
    ports, found = candidates.ports, {}
    is_subject = ports["gramFct"] == np.where(ports["verb_voice"] == "passive", "D", "S")
    described = list(
        zip(*candidates.places.T.tolist(), is_subject.tolist(), ports["verb_speaker"].tolist(), strict=True)
    )
    for doc, rows in candidates.rows.items():
        if (document := candidates.written.get(doc)) and document.text and document.trees:
            found[doc] = Text(document, described[rows[0] : rows[-1] + 1])
    return found
