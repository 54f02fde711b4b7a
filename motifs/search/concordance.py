"""Occurrences in their sentences: where verbs and ports stand in a text, and which ports link them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import combinations, groupby, pairwise, zip_longest
from typing import Any, NamedTuple

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Edge, Port, Verb
from verbmotif.graph.entities import follows_predictions
from verbmotif.loaders.syntax.trees import ZERO
from verbmotif.motifs.columns import link_label
from verbmotif.motifs.counting import kernel
from verbmotif.motifs.counting.filters import verb_name
from verbmotif.motifs.counting.skeletons import flat_corpus
from verbmotif.motifs.settings import ALPHABET, SHAPES, CountSettings

VERB = 0  # the mark of a verb; entities are marked from 1
_GAP = "…"
# A text that is not split into sentences would be copied whole for each occurrence.
_LONGEST_LINE, _CONTEXT = 500, 20

Verbs = tuple[int, ...]
Line = list[tuple[str, int | None]]  # tokens and their marks
Names = dict[int, str]  # of the entities of pronouns, by their ports
Link = tuple[int, int]  # the earlier port and the later one


class Place(NamedTuple):
    line: int
    token: int


class Layout(NamedTuple):
    """A document as lines of tokens, and the place of each verb and port in them."""

    lines: list[list[str]]
    verbs: list[Place]
    ports: list[Place]
    has_text: bool  # else a line is just a verb and the heads of its arguments
    notes: dict[Place | None, dict[str, str]]  # a pronoun's `name`, and a verb's `speaker`

    def line(self, number: int, marks: dict[Place, int]) -> Line:
        return [(token, marks.get(Place(number, index))) for index, token in enumerate(self.lines[number])]

    def passage(self, marks: dict[Place, int], context: int = 0) -> list[Line]:
        return [
            [(self.word(place), marks.get(place) if place else None) for place in line]
            for line in self.around(marks, context)
        ]

    def tokens(
        self, letters: dict[Place, str], numbers: dict[Place, int], context: int
    ) -> list[dict[str, Any]]:
        """The passage around these verbs and ports, as `find_motif` describes it."""
        return [
            {
                "text": self.word(place),
                "verb": place and letters.get(place),
                "link": place and numbers.get(place),
                "sentence": place.line if place and self.has_text else None,
                "gap": place is None,
                **self.notes.get(place, {}),
            }
            for line in self.around(letters.keys() | numbers.keys(), context)
            for place in line
        ]

    def word(self, place: Place | None) -> str:
        return self.lines[place.line][place.token] if place else _GAP

    def around(self, marked: Collection[Place], context: int) -> list[list[Place | None]]:
        """The lines that have a mark, and `context` more on each side. None is a gap, where text is left out."""
        numbers = {
            number
            for place in marked
            for number in range(max(0, place.line - context), min(len(self.lines), place.line + context + 1))
        }
        passage: list[list[Place | None]] = []
        for number in sorted(numbers):
            follows = not passage or (self.has_text and number - 1 in numbers)
            line = self._excerpt(number, marked)
            passage.append(line if follows or line[0] is None else [None, *line])
        return passage

    def _excerpt(self, number: int, marked: Collection[Place]) -> list[Place | None]:
        """The line, or just the words around its marks if it is too long for a sentence."""
        length = len(self.lines[number])
        if length <= _LONGEST_LINE:
            return [Place(number, at) for at in range(length)]
        tokens = (place.token for place in marked if place.line == number)
        near = {at for token in tokens for at in range(token - _CONTEXT, token + _CONTEXT + 1)}
        line: list[Place | None] = []
        following = 0
        for at in sorted(at for at in near if 0 <= at < length):
            line += [None] * (at > following) + [Place(number, at)]
            following = at + 1
        return line + [None] * (following < length)


def bracket(token: str, mark: int | None) -> str:
    """Marks that survive in plain text: *arrested* and [driver]1."""
    if mark is None:
        return token
    return f"*{token}*" if mark == VERB else f"[{token}]{mark}"


def chosen_edges(document: Document, settings: CountSettings) -> list[Edge]:
    """Those of the chains that the settings ask for, without the doubtful ones."""
    return (
        sure_edges(document, settings) if follows_predictions(document, settings.chains) else document.edges
    )


def sure_edges(document: Document, settings: CountSettings) -> list[Edge]:
    """The predicted ones that are not doubtful."""
    least = settings.min_probability
    return [edge for edge in document.predicted if edge.probability is None or edge.probability >= least]


def concordances(
    documents: Sequence[Document], settings: CountSettings, names: Sequence[Names] | None = None
) -> list["Concordance"]:
    found = [Concordance(document, settings, own) for document, own in zip_longest(documents, names or ())]
    flat = flat_corpus(documents, settings)
    owners = [(one, port) for one in found for port in range(len(one.ports))]
    for sources, targets in kernel.links(flat, settings):
        for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
            (one, later), (_, earlier) = owners[source], owners[target]
            one.links.setdefault((one.verb_of[earlier], one.verb_of[later]), []).append((earlier, later))
    return found


class Concordance:
    """One document, with the links that `settings` count. `concordances` finds them."""

    def __init__(self, document: Document, settings: CountSettings, names: Names | None = None) -> None:
        self.document, self._settings, self._names = document, settings, names
        self.ports, self.verb_of = document.ports, document.port_verbs
        self.edges = {edge.source: edge for edge in chosen_edges(document, settings)}
        self.links: dict[Verbs, list[Link]] = {}  # of each linked pair of verbs
        self._entity = entities(len(self.ports), self.edges.values())

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.document, self._names)

    def along(self, ports: Sequence[int]) -> "Concordance":
        """This document with the steps of one thread as its only links."""
        thread, verb_of = copy(self), self.verb_of
        thread.layout = self.layout
        thread.links = {(verb_of[p], verb_of[q]): [(p, q)] for p, q in pairwise(ports)}
        return thread

    def triples(self) -> list[Verbs]:
        """All sets of three verbs that links connect."""
        neighbours = defaultdict(list)
        for earlier, later in self.links:
            neighbours[earlier].append(later)
            neighbours[later].append(earlier)
        found = {
            tuple(sorted((hub, *two))) for hub, rest in neighbours.items() for two in combinations(rest, 2)
        }
        return sorted(found)

    def lemmas(self, verbs: Verbs) -> list[str]:
        chosen = (self.document.verbs[idx] for idx in verbs)
        return [verb_name(verb, self._settings) for verb in chosen]

    def frames(self, verbs: Verbs) -> list[str]:
        return [self.document.verbs[idx].frame for idx in verbs]

    def links_among(self, verbs: Verbs) -> dict[str, list[Link]]:
        """The links by verb pair, such as `ba`."""
        pairs = combinations(zip(ALPHABET, verbs, strict=False), 2)
        return {late + early: self.links[a, b] for (early, a), (late, b) in pairs if (a, b) in self.links}

    def roles(self, link: Link) -> str:
        return self.ports[link[0]].gram_fct + self.ports[link[1]].gram_fct

    def label(self, verbs: Verbs) -> str:
        """The links as the 3-way table writes them."""
        return " ".join(self._labelled(verbs))

    def probabilities(self, verbs: Verbs) -> dict[str, float | None]:
        """For each link in `label`, the highest --min-probability that keeps it. None if its edges have none."""
        return {
            label: max(map(self._probability, links), key=lambda found: 2 if found is None else found)
            for label, links in self._labelled(verbs).items()
        }

    def label_with_probabilities(self, verbs: Verbs) -> str:
        found = self.probabilities(verbs).items()
        return " ".join(label if value is None else f"{label} ({value:.2f})" for label, value in found)

    def _labelled(self, verbs: Verbs) -> dict[str, list[Link]]:
        labelled = defaultdict(list)
        for pair, links in self.links_among(verbs).items():
            for link in links:
                labelled[link_label(pair, self.roles(link))].append(link)
        return dict(sorted(labelled.items()))

    def _probability(self, link: Link) -> float | None:
        """Two ports of an entity are joined as surely as the weakest edge between them."""
        (earlier, port), found = link, []
        while port != earlier:
            found.append(self.edges[port].probability)
            port = self.edges[port].target
        return min((value for value in found if value is not None), default=None)

    def shape(self, verbs: Verbs) -> str:
        linked = set(self.links_among(verbs))
        return next(shape for shape, pairs in SHAPES.items() if set(pairs) == linked)

    def marks(self, verbs: Verbs) -> dict[Place, int]:
        """The verbs and their linked ports. A verb that stands for its unspoken subject stays a verb."""
        marks = {self.layout.verbs[idx]: VERB for idx in verbs}
        for port, number in self._numbered(verbs).items():
            if self.ports[port].tok != ZERO or self.layout.ports[port] not in marks:
                marks[self.layout.ports[port]] = number
        return marks

    def tokens(self, verbs: Verbs, context: int) -> list[dict[str, Any]]:
        layout = self.layout
        letters = {layout.verbs[idx]: letter for idx, letter in zip(verbs, ALPHABET, strict=False)}
        numbers = {layout.ports[port]: number for port, number in self._numbered(verbs).items()}
        return layout.tokens(letters, numbers, context)

    def phrases(self, verbs: Verbs) -> Iterator[dict[str, Any]]:
        """Like `tokens`, with the words between two marks as one. A report has many thousands of these."""
        layout = self.layout
        is_verb = {layout.verbs[idx] for idx in verbs}
        numbers = {layout.ports[port]: number for port, number in self._numbered(verbs).items()}
        apart = {*is_verb, *numbers, None}
        for line in layout.around(is_verb | numbers.keys(), 0):
            for marked, run in groupby(line, apart.__contains__):
                for places in zip(run) if marked else [tuple(run)]:
                    first, text = places[0], " ".join(map(layout.word, places))
                    yield {
                        "text": text,
                        "verb": first in is_verb,
                        "link": first and numbers.get(first),
                        "gap": not first,
                        **(layout.notes.get(first, {}) if marked else {}),
                    }

    def _numbered(self, verbs: Verbs) -> dict[int, int]:
        """The linked ports, with their entities numbered in text order."""
        ports = {port for links in self.links_among(verbs).values() for link in links for port in link}
        numbers: dict[int, int] = {}
        return {port: numbers.setdefault(self._entity[port], len(numbers) + 1) for port in sorted(ports)}


def lay_out(document: Document, names: Names | None = None) -> Layout:
    """The document's text if its verbs and ports can be found there, else an outline of it."""
    lines = [line.split(" ") for line in document.text.split("\n")]
    verbs = [_place(lines, verb.sent_idx, verb) for verb in document.verbs]
    ports = [
        place if port.tok == ZERO else _place(lines, verb.sent_idx, port)
        for verb, place in zip(document.verbs, verbs, strict=True)
        for port in verb.ports
    ]
    if document.text and all(verbs) and all(ports):
        layout = Layout(lines, list(filter(None, verbs)), list(filter(None, ports)), True, {})
    else:
        layout = _outline(document)
    layout.notes.update({layout.ports[port]: {"name": name} for port, name in (names or {}).items()})
    for verb, place in zip(document.verbs, layout.verbs, strict=True):
        if speaker := verb.said_by:
            layout.notes.setdefault(place, {})["speaker"] = speaker
    return layout


def _place(lines: list[list[str]], line: int | None, word: Verb | Port) -> Place | None:
    token = word.tok_idx
    if line is None or token is None or not (0 <= line < len(lines) and 0 <= token < len(lines[line])):
        return None
    # Text from elsewhere may be split differently, and a mark on the wrong word would mislead.
    # Only letters and digits are compared, since a space within a token is written as another sign.
    written, expected = (list(filter(str.isalnum, text)) for text in (lines[line][token], word.tok))
    return Place(line, token) if not word.tok or written == expected else None


def _outline(document: Document) -> Layout:
    layout = Layout([], [], [], False, {})
    for number, verb in enumerate(document.verbs):
        words: list[Verb | Port] = [verb, *verb.ports]
        if all(word.tok_idx is not None for word in words):
            order = sorted(range(len(words)), key=lambda place: words[place].tok_idx or 0)
        else:
            order = sorted(
                range(len(words)), key=lambda place: not place or verb.ports[place - 1].gram_fct != "S"
            )
        layout.lines.append([words[place].tok or words[place].lemma or "?" for place in order])
        layout.verbs.append(Place(number, order.index(0)))
        layout.ports.extend(Place(number, order.index(place)) for place in range(1, len(words)))
    return layout
