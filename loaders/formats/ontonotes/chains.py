"""The coreference column of CoNLL-2012, with the chain ids of GUM and CRAFT."""

import re

from verbmotif.loaders import limits
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.trees import Span
from verbmotif.support.errors import InputError

# An id neither starts nor ends with a character that converters put between brackets.
_ID = r"[^\W_]++(?:[-_.][^\W_]++)*+"
_BRACKET = re.compile(rf"[-|_,; ]*+(?:\(({_ID})(\))?|({_ID})\))[-|_,; ]*+")
_PIECE = re.compile(r"(\d+)[a-z]{1,2}")
_TYPED = re.compile(r"([A-Za-z]+)-(\d+)")
_TYPES = words(
    "abstract animal event object organization person place plant quantity substance time "
    "per org loc gpe fac veh wea misc location date norp"
)


class ChainColumn:
    """Collects one document's mentions, cell by cell."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.spans: list[Span] = []
        self.open: dict[str, list[tuple[int, int]]] = {}  # chain -> token and line of each open mention
        self.open_count = 0
        self.notes: list[str] = []

    def read(self, line: int, cell: str, token: int) -> None:
        position = 0
        while position < len(cell):
            if not (bracket := _BRACKET.match(cell, position)):
                raise InputError(self.file, line, f"the last column must hold coreference, not {cell[:40]!r}")
            position = bracket.end()
            opened, closed_at_once, closed = bracket.groups()
            if opened:
                self.open.setdefault(opened, []).append((token, line))
                self.open_count += 1
                limits.MENTION_DEPTH.check(self.open_count, self.file, line)
            if entity := opened if closed_at_once else closed:
                if not self.open.get(entity):
                    raise InputError(self.file, line, f"a mention of chain {entity} closes, but none is open")
                start, _ = self.open[entity].pop()
                self.open_count -= 1
                self.spans.append(Span(entity, range(start, token + 1)))
                limits.MENTIONS.check(len(self.spans), self.file, line)

    def finish(self, line: int) -> list[Span]:
        for entity, waiting in self.open.items():
            if waiting:
                raise InputError(self.file, waiting[0][1], f"the mention of chain {entity} is never closed")
        ids = list(self.open)
        if ids and all(name.lower() in _TYPES for name in ids):
            cause = f"the last column holds entity types such as {ids[0]!r}, and no chain ids"
            raise InputError(self.file, line, f"{cause}: number the chains, as in ({ids[0]}-1)")
        self._read_types(ids)
        pieces = {name: match[1] for name in ids if (match := _PIECE.fullmatch(name))}
        if pieces and all(name in pieces or name.isdecimal() for name in ids):
            self._join(pieces)
        return self.spans

    def _read_types(self, ids: list[str]) -> None:
        """GUM writes (person-1."""
        typed = {name: match for name in ids if (match := _TYPED.fullmatch(name))}
        typed = {name: match for name, match in typed.items() if match[1].lower() in _TYPES}
        for span in self.spans:
            if span.entity in typed:
                span.sem_class = typed[span.entity][1]
        if len({match[2] for match in typed.values()}) < len(typed):
            self.notes.append("document(s) give one number to several entity types, read as several chains")

    def _join(self, pieces: dict[str, str]) -> None:
        """In CRAFT, all the spans marked 7a are one discontinuous mention of chain 7."""
        tokens: dict[str, set[int]] = {name: set() for name in pieces}
        for span in self.spans:
            if span.entity in pieces:
                tokens[span.entity].update(span.tokens)
        self.spans = [span for span in self.spans if span.entity not in pieces]
        self.spans += [Span(chain, sorted(tokens[name])) for name, chain in pieces.items()]
        self.spans.sort(key=lambda span: span.tokens[-1])
        self.notes.append("document(s) have ids such as 7a, read as a discontinuous mention of chain 7")
