"""From mention spans to the edges, mentions and semantic classes of a converted document.

A port belongs to the entity of the longest mention that it heads.
"""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from verbmotif.graph.chains import chain_edges
from verbmotif.graph.document import Document, Edge, Mention
from verbmotif.loaders import limits
from verbmotif.loaders.syntax.trees import MAX_PHRASE_TOKENS, ParsedDocument, Span, Zero


def check_nesting(parsed: ParsedDocument, file: str) -> None:
    """For formats that list their mentions. Those with brackets count the open ones as they read."""
    starts = [(span.tokens[0], 1) for span in parsed.spans]
    ends = [(span.tokens[-1] + 1, -1) for span in parsed.spans]
    depth = max(accumulate(step for _, step in sorted(starts + ends)), default=0)
    limits.MENTION_DEPTH.check(depth, file, parsed.line)


class TokenOffsets:
    """Finds the parser's tokens for spans of characters. Both ends of a span are inclusive."""

    def __init__(self, offsets: list[tuple[int, int]]) -> None:
        self.firsts, self.lasts = [first for first, _ in offsets], [last for _, last in offsets]

    def tokens(self, first: int, last: int) -> range:
        """All that the span touches."""
        return range(bisect_left(self.lasts, first), bisect_right(self.firsts, last))

    def is_whole(self, first: int, last: int) -> bool:
        """Whether it starts and ends with a token."""
        found = self.tokens(first, last)
        return bool(found) and (self.firsts[found[0]], self.lasts[found[-1]]) == (first, last)


class CoreferenceLayer:
    """Tokens are numbered through the whole document here, as in a Span. Zeros have numbers below 0."""

    def __init__(
        self, parsed: ParsedDocument, depths: list[int], document: Document, zeros: list[Zero]
    ) -> None:
        self.document, self.spans = document, parsed.spans
        self.tokens = [token for sentence in parsed.sentences for token in sentence.tokens]
        self.starts = [0, *accumulate(len(sentence.tokens) for sentence in parsed.sentences)]
        self.heads = [
            min(span.tokens, key=depths.__getitem__) if span.head is None else span.head
            for span in self.spans
        ]
        self.longest: dict[int, Span] = {}
        for span, head in zip(self.spans, self.heads, strict=True):
            if not span.zero and len(span.tokens) >= len(self.longest.get(head, span).tokens):
                self.longest[head] = span
        numbers = {id(zero): -number for number, zero in enumerate(zeros, 1)}
        self.longest |= {numbers[id(zero)]: zero.mention for zero in zeros if zero.mention}
        in_order = (numbers[id(zero)] for zero in zeros)
        self.port_tokens = [
            next(in_order) if port.tok_idx is None else self.starts[verb.sent_idx or 0] + port.tok_idx
            for verb in document.verbs
            for port in verb.ports
        ]
        self.chains: dict[str | int | None, int] = {}

    def edges(self) -> list[Edge]:
        ports = self.document.ports
        entities: list[str | int | None] = []
        for port, token in zip(ports, self.port_tokens, strict=True):
            if span := self.longest.get(token):
                port.sem_class = span.sem_class
                entities.append(span.entity)
            else:
                # Two ports on one token are one entity, also where the annotation leaves singletons out.
                entities.append(token if self.document.annotated else None)
        representatives = {span.entity: span for span in self.spans if span.representative}
        names: dict[str | int | None, str] = {
            entity: self._text(span) for entity, span in representatives.items()
        }
        edges = chain_edges(entities)
        for edge in edges:
            entity = entities[edge.source]
            edge.coref_chain = self._chain(entity)
            edge.repres = names.setdefault(entity, ports[edge.target].lemma)
            edge.is_same_arg = self.port_tokens[edge.source] == self.port_tokens[edge.target]
        return edges

    def mentions(self) -> list[Mention]:
        arguments = set(self.port_tokens)
        pairs = zip(self.spans, self.heads, strict=True)
        in_order = sorted(pairs, key=lambda pair: (pair[0].tokens[0], -pair[0].tokens[-1]))
        return [
            self._mention(span, head, head in arguments and self.longest.get(head) is span)
            for span, head in in_order
        ]

    def _mention(self, span: Span, head: int, is_argument: bool) -> Mention:
        sent_idx = bisect_right(self.starts, head) - 1
        start, end = self.starts[sent_idx : sent_idx + 2]
        token = self.tokens[head]
        number, person, gender = token.agreement()
        return Mention(
            coref_chain=self._chain(span.entity),
            sent_idx=sent_idx,
            tok_idx=head - start,
            span_start=max(span.tokens[0], start) - start,
            span_end=min(span.tokens[-1] + 1, end) - start,
            phrase=self._text(span),
            tok=token.form,
            lemma=token.lemma or token.form,
            pos=token.pos,
            upos=token.upos,
            ner=token.ner,
            stanf_label=token.label,
            number=number,
            person=person,
            gender=gender,
            sem_class=span.sem_class,
            is_argument=is_argument,
        )

    def _chain(self, entity: str | int | None) -> int:
        return self.chains.setdefault(entity, len(self.chains))

    def _text(self, span: Span) -> str:
        return " ".join(self.tokens[place].word for place in span.tokens[:MAX_PHRASE_TOKENS])
