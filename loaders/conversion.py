"""From dependency trees and mention spans to verbs, ports and edges. Every format but GraphML ends here."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from verbmotif.graph.chains import chain_edges
from verbmotif.graph.document import MAX_VERBS, Document, Edge, Mention, Port, Verb
from verbmotif.graph.errors import InputError
from verbmotif.loaders import english
from verbmotif.loaders.arguments import Argument, basic_arguments, propagated_arguments
from verbmotif.loaders.labels import normalise
from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.trees import ROOT, ParsedDocument, Sentence, Span, Token, Tree

# Clauses nest, so without a limit the phrases of one endless sentence would grow with its square.
MAX_PHRASE_TOKENS = 200


def to_document(parsed: ParsedDocument, options: ReadOptions, file: str) -> Document:
    """Verbs and ports come from the trees alone. The spans add edges, mentions and semantic classes."""
    annotated = parsed.annotated if options.annotated is None else options.annotated
    document = Document(parsed.doc_id, annotated=annotated, genre=parsed.genre, arguments=options.arguments)
    lines, depths = [], []
    for sent_idx, sentence in enumerate(parsed.sentences):
        _compose_accents(sentence.tokens)
        try:
            tree = normalise(sentence.tokens, unlabelled_agents=parsed.unlabelled_agents)
        except ValueError as error:
            raise InputError(file, sentence.line, f"sentence {sent_idx + 1}: {error}") from None
        converter = _SentenceConverter(sentence, tree)
        document.verbs += converter.verbs(sent_idx, propagated=options.arguments == "propagated")
        lines.append(" ".join(converter.words))
        depths += tree.depth
    if len(document.verbs) > MAX_VERBS:
        cause = f"more than {MAX_VERBS:,} verbs in one document: split it"
        raise InputError(file, parsed.sentences[0].line, cause)
    document.text = "\n".join(lines)
    layer = _CoreferenceLayer(parsed, depths, document)
    document.edges = layer.edges()
    if options.mentions:
        document.mentions = layer.mentions()
    return document


def _compose_accents(tokens: list[Token]) -> None:
    """An accent may be stored apart from its letter. One lemma must not count as two."""
    for token in tokens:
        if not (token.form.isascii() and token.lemma.isascii()):
            token.form = unicodedata.normalize("NFC", token.form)
            token.lemma = unicodedata.normalize("NFC", token.lemma)


def _word(token: Token) -> str:
    """A token's form in `Document.text`, where only spaces part tokens."""
    return "_".join(token.form.split()) or "_"


def _agreement(token: Token) -> tuple[str, str, str]:
    """Number, person and gender."""
    if token.feats:
        feats = dict(feat.partition("=")[::2] for feat in token.feats.split("|"))
        number, person, gender = (feats.get(name, "") for name in ("Number", "Person", "Gender"))
    else:
        number, person, gender = english.agreement(token.form, token.pos)
    if not person and token.upos in ("NOUN", "PROPN"):
        person = "3"
    return "Plur" if number == "Ptan" else number, person, gender


class _SentenceConverter:
    def __init__(self, sentence: Sentence, tree: Tree) -> None:
        self.sentence, self.tree, self.tokens = sentence, tree, sentence.tokens
        self.words = [_word(token) for token in self.tokens]
        # The first and last token of each subtree.
        self.first, self.last = list(range(len(self.tokens))), list(range(len(self.tokens)))
        for place in reversed(tree.top_down):
            if (head := self.tokens[place].head) != ROOT:
                self.first[head] = min(self.first[head], self.first[place])
                self.last[head] = max(self.last[head], self.last[place])
        self.nouns: dict[int, tuple[str, str, bool, int, str]] = {}

    def verbs(self, sent_idx: int, *, propagated: bool) -> Iterator[Verb]:
        tree, tokens = self.tree, self.tokens
        shared = propagated_arguments(tree, self.sentence) if propagated else None
        arguments = {
            place: roles
            for place, token in enumerate(tokens)
            if token.upos == "VERB" and (roles := shared[place] if shared else basic_arguments(tree, place))
        }
        governors: list[int | None] = [None] * len(tokens)
        for place in tree.top_down:
            if (head := tokens[place].head) != ROOT:
                governors[place] = head if head in arguments else governors[head]
        for place, roles in arguments.items():
            token = tokens[place]
            passive = tree.is_passive(place) or any(a.relation == "nsubj:pass" for a in roles.values())
            in_order = sorted(roles.items(), key=lambda item: item[1].place)
            yield Verb(
                lemma=token.lemma or token.form,
                tok=token.form,
                pos=token.pos,
                voice="passive" if passive else "active",
                stanf_label=token.label,
                sent_idx=sent_idx,
                tok_idx=place,
                governor=governors[place],
                particle=self._dependent(place, "compound:prt"),
                negated=any(self._negates(tokens[child]) for child in tree.children[place]),
                speaker=token.speaker or self.sentence.speaker,
                addressee=self.sentence.addressee,
                ports=[self._port(role, argument) for role, argument in in_order],
            )

    def _port(self, role: str, argument: Argument) -> Port:
        place = argument.place
        token = self.tokens[place]
        if place not in self.nouns:
            self.nouns[place] = (
                self._dependent(place, "det"),
                self._dependent(place, "nmod:poss"),
                self.tree.has(place, "conj"),
                *self._phrase(place),
            )
        determiner, possessor, coordinated, phrase_start, phrase = self.nouns[place]
        number, person, gender = _agreement(token)
        return Port(
            gram_fct=role,
            tok=token.form,
            lemma=token.lemma or token.form,
            pos=token.pos,
            ner=token.ner,
            stanf_label=argument.label,
            tok_idx=place,
            upos=token.upos,
            number=number,
            person=person,
            gender=gender,
            determiner=determiner,
            possessor=possessor,
            coordinated=coordinated,
            phrase=phrase,
            phrase_start=phrase_start,
            propagated=argument.propagated,
        )

    def _dependent(self, place: int, relation: str) -> str:
        child = self.tree.child(place, relation)
        return "" if child is None else self.tokens[child].form.lower()

    def _phrase(self, place: int) -> tuple[int, str]:
        """The subtree's start and words, without an opening preposition or punctuation at its ends."""
        tokens = self.tokens
        start = max(self.first[place], place - MAX_PHRASE_TOKENS // 2)
        end = min(self.last[place], start + MAX_PHRASE_TOKENS - 1)
        while start < place and (
            tokens[start].upos == "PUNCT"
            or (tokens[start].relation in ("case", "cc") and tokens[start].head == place)
        ):
            start += 1
        while end > place and tokens[end].upos == "PUNCT":
            end -= 1
        return start, " ".join(self.words[start : end + 1])

    @staticmethod
    def _negates(token: Token) -> bool:
        return token.relation == "neg" or (
            token.relation in ("advmod", "aux")
            and ("Polarity=Neg" in token.feats or token.form.lower() in english.NEGATIONS)
        )


class _CoreferenceLayer:
    """Tokens are numbered through the whole document here, as in a Span."""

    def __init__(self, parsed: ParsedDocument, depths: list[int], document: Document) -> None:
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
        self.port_tokens = [
            self.starts[verb.sent_idx or 0] + (port.tok_idx or 0)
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
        number, person, gender = _agreement(token)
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
        return " ".join(_word(self.tokens[place]) for place in span.tokens[:MAX_PHRASE_TOKENS])
