"""What a reader hands to the conversion: sentences as dependency trees, and mentions as token spans."""

import json
import re
from bisect import insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from itertools import islice

from verbmotif.loaders.syntax import english

ROOT = -1
# Clauses nest, so without a limit the phrases of one endless sentence would grow with its square.
MAX_PHRASE_TOKENS = 200
# The word of a port that stands for a zero.
ZERO = "\N{EMPTY SET}"


@dataclass(slots=True)
class Token:
    form: str
    lemma: str = ""
    pos: str = ""
    upos: str = ""
    head: int = ROOT  # a place in the sentence, from 0
    label: str = ""  # as the source has it
    relation: str = ""  # the label in Universal Dependencies 2, set by `normalise`
    feats: str = ""  # as in CoNLL-U
    ner: str = "O"
    speaker: str = ""

    @property
    def word(self) -> str:
        """The form in `Document.text`, where only spaces part tokens."""
        return "_".join(self.form.split()) or "_"

    @property
    def analysis(self) -> str:
        """The token in `Document.trees`. Tags of other languages hold all kinds of signs."""
        joined = f"{self.upos}|{self.pos}|{self.relation}|{self.head}|{self.ner}"
        if joined.count("|") == 4 and " " not in joined and "\n" not in joined:
            return joined
        return "|".join(
            re.sub(r"[\s|]", "_", str(part))
            for part in (self.upos, self.pos, self.relation, self.head, self.ner)
        )

    @property
    def is_time(self) -> bool:
        return (self.lemma or self.form).lower() in english.TIME_NOUNS or self.ner in ("DATE", "TIME")

    def agreement(self) -> tuple[str, str, str]:
        """Number, person and gender."""
        if self.feats:
            feats = dict(feat.partition("=")[::2] for feat in self.feats.split("|"))
            number, person, gender = (feats.get(name, "") for name in ("Number", "Person", "Gender"))
        else:
            number, person, gender = english.agreement(self.form, self.pos)
        if not person and self.upos in ("NOUN", "PROPN"):
            person = "3"
        return "Plur" if number == "Ptan" else number, person, gender


@dataclass(slots=True)
class Zero:
    """An argument that is not pronounced, such as a dropped subject. It is no token."""

    token: Token
    after: int  # the number of tokens before it in its sentence
    edges: list[tuple[int, str]]  # head, label
    mention: "Span | None" = None


@dataclass(slots=True)
class Sentence:
    tokens: list[Token]
    line: int | None = None
    enhanced: list[tuple[int, int, str]] | None = None  # head, dependent, label
    speaker: str = ""
    addressee: str = ""
    automatic: bool = False  # our parser made the tree
    zeros: list[Zero] = field(default_factory=list)

    def position(self, place: int) -> float:
        """The zeros' places follow those of the tokens, but they stand between them."""
        size = len(self.tokens)
        return place if place < size else self.zeros[place - size].after - 0.5


# The sentences, and each token's first and last character.
Parse = tuple[list[Sentence], list[tuple[int, int]]]


def packed_parse(parse: Parse) -> str:
    sentences, offsets = parse
    tokens = [token for sentence in sentences for token in sentence.tokens]
    columns = [[getattr(token, name) for token in tokens] for name in (own.name for own in fields(Token))]
    return json.dumps(
        [[len(sentence.tokens) for sentence in sentences], columns, offsets], separators=(",", ":")
    )


def unpacked_parse(text: str) -> Parse:
    lengths, columns, offsets = json.loads(text)
    tokens = map(Token, *columns)
    return [Sentence(list(islice(tokens, length)), automatic=True) for length in lengths], offsets


@dataclass(slots=True)
class Span:
    """A gold mention. Its tokens are numbered through the whole document, from 0."""

    entity: str
    tokens: Sequence[int]
    head: int | None = None  # None: the shallowest token
    sem_class: str = ""
    representative: bool = False
    zero: bool = False  # its head is an empty node, so no token's port can stand for it


@dataclass(slots=True)
class ParsedDocument:
    doc_id: str
    line: int | None = None
    annotated: bool = False
    genre: str = ""
    sentences: list[Sentence] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)  # in the order in which they close
    # CoreNLP's labels may be UD2's, but its analysis is not: above all, it has no label for a passive's agent.
    unlabelled_agents: bool = False
    source: str = ""  # the text as it was written, if that is known
    offsets: list[tuple[int, int]] = field(
        default_factory=list
    )  # each token's first and last character there


class Tree:
    """A sentence seen from its roots. Raises ValueError if the heads form no forest."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.children: list[list[int]] = [[] for _ in tokens]
        for place, token in enumerate(tokens):
            if 0 <= token.head < len(tokens):
                self.children[token.head].append(place)
            elif token.head != ROOT:
                raise ValueError(f"the head of token {place + 1} ({token.form!r}) is not in its sentence")
        self.moved = True
        self.refresh()

    def refresh(self) -> None:
        """Bring `top_down` and `depth` up to date after tokens were moved."""
        if not self.moved:
            return
        tokens, self.moved = self.tokens, False
        self.top_down = [place for place, token in enumerate(tokens) if token.head == ROOT]
        self.depth = [0] * len(tokens)
        for place in self.top_down:
            for child in self.children[place]:
                self.depth[child] = self.depth[place] + 1
                self.top_down.append(child)
        if len(self.top_down) < len(tokens):
            place = min(set(range(len(tokens))) - set(self.top_down))
            raise ValueError(f"the heads above token {place + 1} ({tokens[place].form!r}) form a cycle")

    def move(self, place: int, head: int, relation: str) -> None:
        token, self.moved = self.tokens[place], True
        if token.head != ROOT:
            self.children[token.head].remove(place)
        if head != ROOT:
            insort(self.children[head], place)
        token.head, token.relation = head, relation

    def promote(self, place: int, relation: str, siblings: Iterable[int]) -> None:
        """A token takes its head's place and these siblings. The head comes to depend on it, by this relation."""
        head = self.tokens[place].head
        for sibling in list(siblings):
            if sibling != place:
                self.move(sibling, place, self.tokens[sibling].relation)
        self.move(place, self.tokens[head].head, self.tokens[head].relation)
        self.move(head, place, relation)

    def is_above(self, upper: int, place: int) -> bool:
        while place not in (upper, ROOT):
            place = self.tokens[place].head
        return place == upper

    def lemma(self, place: int) -> str:
        token = self.tokens[place]
        return (token.lemma or token.form).lower()

    def child(self, place: int, *relations: str) -> int | None:
        """The leftmost child with one of these relations."""
        for child in self.children[place]:
            if self.tokens[child].relation in relations:
                return child
        return None

    def has(self, place: int, *relations: str) -> bool:
        return self.child(place, *relations) is not None

    def is_passive(self, place: int) -> bool:
        return "Voice=Pass" in self.tokens[place].feats or self.has(
            place, "nsubj:pass", "csubj:pass", "aux:pass", "obl:agent"
        )
