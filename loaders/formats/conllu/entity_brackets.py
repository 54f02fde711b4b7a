"""Mentions from the `Entity=` brackets of CoNLL-U, as CorefUD and GUM write them, and from Stanza's marks."""

import re
from dataclasses import dataclass, field
from itertools import chain, islice

from verbmotif.loaders import limits
from verbmotif.loaders.syntax.trees import Span, Zero
from verbmotif.support.errors import InputError

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")
STANZA_MARK = re.compile(r"(start|middle|end|unit)-(repr-)?id([0-9]{1,9})")
_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass
class _OpenMention:
    line: int
    start: int  # a place among the nodes
    values: dict[str, str]
    parts: list[range] = field(default_factory=list)  # of nodes
    representative: bool = False


class EntityBrackets:
    """One document's mentions. A node is a token or an empty node."""

    def __init__(self, file: str, fields: list[str] | None) -> None:
        self.file = file
        self.fields = fields  # from `# global.Entity`
        self.spans: list[Span] = []
        self.zero_mentions = self.open_count = 0
        self.before = [0]  # the number of tokens before each node, and after the last
        self.open: dict[str, list[_OpenMention]] = {}
        self.unfinished: dict[str, list[_OpenMention]] = {}  # discontinuous, and waiting for a part
        self.zeros: dict[int, Zero] = {}  # by node
        self.strays: list[tuple[int, str]] = []  # each closing bracket that closes nothing, with its line
        self.untold: tuple[int, str] | None = None  # the first bracket without a chain id, with its line

    def add_node(self, *, empty: bool, zero: Zero | None = None) -> None:
        if zero:
            self.zeros[len(self.before) - 1] = zero
        self.before.append(self.before[-1] + (not empty))

    def check_closed(self) -> None:
        for waiting, cause in (self.open, "is never closed"), (self.unfinished, "lacks its last part"):
            for entity, mentions in waiting.items():
                if mentions:
                    raise InputError(self.file, mentions[0].line, f"the mention of {entity[:40]!r} {cause}")

    def read(self, number: int, brackets: str) -> None:
        """The brackets of the latest node, which is on the line of this number."""
        position = 0
        while position < len(brackets):
            bracket = _BRACKET.match(brackets, position)
            if not bracket:
                raise InputError(self.file, number, f"Entity={brackets[:60]} is not a row of brackets")
            position = bracket.end()
            opened, closed_at_once, closed = bracket.groups()
            if opened:
                closed = self._open(number, opened)
            if closed_at_once or not opened:
                self._close(number, closed)

    def read_stanza(self, number: int, marks: str) -> None:
        """Marks such as start-repr-id0,unit-id1 on the latest node."""
        matches = [match for mark in marks.split(",") if (match := STANZA_MARK.fullmatch(mark))]
        if len(matches) <= marks.count(","):
            raise InputError(self.file, number, f"{marks[:60]!r} is not a row of Stanza's coreference marks")
        # A mention that starts here does not end here too: that would be a unit.
        for match in sorted(matches, key=lambda match: match[1] != "end"):
            if match[1] in ("start", "unit"):
                self._push(number, match[3], {}).representative = bool(match[2])
            if match[1] in ("end", "unit"):
                self._close(number, match[3])

    def _push(self, number: int, name: str, values: dict[str, str]) -> _OpenMention:
        self.open_count += 1
        limits.MENTION_DEPTH.check(self.open_count, self.file, number)
        self.open.setdefault(name, []).append(_OpenMention(number, len(self.before) - 2, values))
        return self.open[name][-1]

    def _open(self, number: int, content: str) -> str:
        parts = content.split("-")
        if self.fields is not None:
            values = dict(zip(self.fields, parts, strict=False))
            name = values.get("eid") or values.get("GRP") or parts[0]
        elif len(parts) > 1 and parts[1].isdecimal() and not any(map(str.isdecimal, parts[0])):
            # AMALGUM has no header, and writes (person-1.
            values, name = {"etype": parts[0]}, f"{parts[0]}-{parts[1]}"
        else:
            values, name = dict(zip(("eid", "etype"), parts, strict=False)), parts[0]
        declared = not {"eid", "GRP"}.isdisjoint(self.fields or ())
        if not declared and not any(map(str.isdecimal, name)):
            self.untold = self.untold or (number, content)
        self._push(number, name, values)
        return name

    def _close(self, number: int, content: str) -> None:
        # Older releases of GUM repeat all fields in the closing bracket.
        parts = content.split("-")
        place = self.fields.index("GRP") if self.fields and "GRP" in self.fields else 0
        names = content, "-".join(parts[:2]), parts[min(place, len(parts) - 1)]
        name = next((name for name in names if self.open.get(name)), None)
        if name is None:
            self.strays.append((number, content))
            return
        mention = self.open[name].pop()
        self.open_count -= 1
        nodes = range(mention.start, len(self.before) - 1)
        if part := _PART.fullmatch(name):
            name, index, total = part[1], int(part[2]), int(part[3])
            if index > 1:
                if not (earlier := self.unfinished.get(f"{name}[{index - 1}/{total}]")):
                    raise InputError(self.file, number, f"{part[0]} does not follow a part {index - 1}")
                mention = earlier.pop()
            if index < total:
                mention.parts.append(nodes)
                self.unfinished.setdefault(part[0], []).append(mention)
                return
        mention.parts.append(nodes)
        self._add_span(name if self.fields else name.rpartition("-")[2], mention)

    def _add_span(self, entity: str, mention: _OpenMention) -> None:
        before = self.before
        parts = [range(before[nodes.start], before[nodes.stop]) for nodes in mention.parts]
        # A range takes no memory, however long the mention is.
        tokens = parts[0] if len(parts) == 1 else sorted(set(chain(*parts)))
        sem_class = mention.values.get("etype") or mention.values.get("entity", "")
        span = Span(entity, tokens, sem_class=sem_class, representative=mention.representative)
        node = self._head(entity, mention) if tokens else mention.parts[0][0]
        if node is not None:
            span.zero = before[node] == before[node + 1]
            span.head = None if span.zero else before[node]
            if zero := self.zeros.get(node):
                zero.mention = span
        if not tokens:
            self.zero_mentions += 1
            return
        self.spans.append(span)
        limits.MENTIONS.check(len(self.spans), self.file, mention.line)

    def _head(self, entity: str, mention: _OpenMention) -> int | None:
        """The node that is declared to be the head."""
        if not (head := mention.values.get("head")):
            return None
        size = sum(map(len, mention.parts))
        if not _NUMBER.fullmatch(head) or not 1 <= int(head) <= size:
            cause = f"the mention of {entity[:40]!r} has {size} word(s), but its head is {head[:20]!r}"
            raise InputError(self.file, mention.line, cause)
        return next(islice(chain(*mention.parts), int(head) - 1, None))
