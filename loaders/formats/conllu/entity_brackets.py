"""Mentions from the `Entity=` brackets of CoNLL-U, as CorefUD and GUM write them."""

import re
from dataclasses import dataclass, field
from itertools import chain, islice

from verbmotif.loaders import limits
from verbmotif.loaders.syntax.trees import Span
from verbmotif.support.errors import InputError

_BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]+)\)")
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]")
_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass
class _OpenMention:
    line: int
    start: int  # a place among the nodes
    values: dict[str, str]
    parts: list[range] = field(default_factory=list)  # of nodes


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

    def add_node(self, line: int, *, empty: bool) -> None:
        limits.TOKENS.check(len(self.before), self.file, line)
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
        self.open_count += 1
        limits.MENTION_DEPTH.check(self.open_count, self.file, number)
        self.open.setdefault(name, []).append(_OpenMention(number, len(self.before) - 2, values))
        return name

    def _close(self, number: int, content: str) -> None:
        # Older releases of GUM repeat all fields in the closing bracket.
        parts = content.split("-")
        place = self.fields.index("GRP") if self.fields and "GRP" in self.fields else 0
        names = content, "-".join(parts[:2]), parts[min(place, len(parts) - 1)]
        name = next((name for name in names if self.open.get(name)), None)
        if name is None:
            raise InputError(self.file, number, f"a mention of {content[:40]!r} closes, but none is open")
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
        if not any(parts):
            self.zero_mentions += 1
            return
        # A range takes no memory, however long the mention is.
        tokens = parts[0] if len(parts) == 1 else sorted(set(chain(*parts)))
        span = Span(entity, tokens, sem_class=mention.values.get("etype") or mention.values.get("entity", ""))
        if head := mention.values.get("head"):
            size = sum(map(len, mention.parts))
            if not _NUMBER.fullmatch(head) or not 1 <= int(head) <= size:
                cause = f"the mention of {entity[:40]!r} has {size} word(s), but its head is {head[:20]!r}"
                raise InputError(self.file, mention.line, cause)
            node = next(islice(chain(*mention.parts), int(head) - 1, None))
            span.zero = before[node] == before[node + 1]
            span.head = None if span.zero else before[node]
        self.spans.append(span)
        limits.MENTIONS.check(len(self.spans), self.file, mention.line)
