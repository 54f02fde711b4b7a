"""What CoreNLP's XML and JSON and Annotated Gigaword share: numbered edges, and mentions by sentence.

The readers are tested on four short outputs of CoreNLP, with Stanford, UD1 and UD2 labels, and on invented and
generated Gigaword. They have not met the LDC's release.
"""

from collections import Counter
from collections.abc import Iterable

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.reading import NO_TREE, ReadOptions, ReadReport, Source
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.coreference import check_nesting
from verbmotif.loaders.syntax.english import unescape, universal_tag
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.trees import ParsedDocument, Sentence, Span, Token
from verbmotif.support.errors import InputError

Dependency = tuple[int, int, str]  # governor, dependent, label; tokens count from 1


def make_token(word: str, given_lemma: str, pos: str, ner: str, speaker: str) -> Token:
    form = unescape(word)
    known = form if form != word else given_lemma
    return Token(form, known or lemma(form, pos), pos, ner=ner or "O", speaker=speaker)


class DocumentBuilder:
    def __init__(self, source: Source, line: int | None, doc_id: str, genre: str = "") -> None:
        self.file, self.input, self.line = source.name, source.input, line
        self.parsed = ParsedDocument(doc_id, line, annotated=True, genre=genre, unlabelled_agents=True)
        self.starts = [0]
        self.unparsed = self.treeless = self.second_heads = self.mentions = 0

    def add_sentence(
        self,
        line: int | None,
        tokens: list[Token],
        basic: list[Dependency] | None,
        enhanced: list[Dependency] | None,
    ) -> None:
        sentence = Sentence(tokens, line)
        self.parsed.sentences.append(sentence)
        self.starts.append(self.starts[-1] + len(tokens))
        limits.SENTENCE_TOKENS.check(len(tokens), self.file, line)
        # An empty sentence takes memory too.
        limits.TOKENS.check(max(self.starts[-1], len(self.parsed.sentences)), self.file, line)
        self.unparsed += basic is None
        # Where the root edge is left out, a sentence of one word has no edge.
        self.treeless += basic is None or (not basic and len(tokens) > 1)
        roots = []
        for head, place, label in self._checked(sentence, basic or ()):
            # Some releases give the root edge a governor, which is not the root's head.
            if head < 0 or label.lower() == "root":
                roots.append(place)
            elif tokens[place].label:
                self.second_heads += 1
            else:
                tokens[place].head, tokens[place].label = head, label
        # Others leave the root edge out.
        for place in roots + [token.head for token in tokens if token.label]:
            tokens[place].label = tokens[place].label or "root"
        if enhanced:
            sentence.enhanced = [edge for edge in self._checked(sentence, enhanced) if edge[0] >= 0]

    def _checked(self, sentence: Sentence, edges: Iterable[Dependency]) -> list[Dependency]:
        size = len(sentence.tokens)
        for governor, dependent, label in edges:
            if not (0 <= governor <= size and 1 <= dependent <= size):
                cause = f"{label}({governor}, {dependent}) does not fit a sentence of {size} tokens"
                raise InputError(self.file, sentence.line, f"sentence {len(self.starts) - 1}: {cause}")
        return [(governor - 1, dependent - 1, label) for governor, dependent, label in edges]

    def add_mention(
        self, line: int | None, chain: str, sentence: int, span: range, head: int | None, representative: bool
    ) -> None:
        """Sentences and tokens count from 1."""
        self.mentions += 1
        if span.start == span.stop:
            return
        if not 1 <= sentence < len(self.starts):
            cause = f"a mention is in sentence {sentence}, but the document has {len(self.starts) - 1}"
            raise InputError(self.file, line, cause)
        start, end = self.starts[sentence - 1 : sentence + 1]
        if not 1 <= span.start < span.stop <= end - start + 1 or not 1 <= (head or span.start) <= end - start:
            cause = f"a mention from token {span.start} to {span.stop}, with head {head}, does not fit"
            raise InputError(self.file, line, f"{cause} sentence {sentence}, which has {end - start} tokens")
        tokens = range(start + span.start - 1, start + span.stop - 1)
        place = start + head - 1 if head else None
        self.parsed.spans.append(Span(chain, tokens, place, representative=representative))
        limits.MENTIONS.check(len(self.parsed.spans), self.file, line)

    def document(self, options: ReadOptions, report: ReadReport) -> Document:
        parsed = self.parsed
        if parsed.sentences and self.unparsed == len(parsed.sentences):
            cause = "the document has no basic dependencies: run CoreNLP with the depparse or parse annotator"
            raise InputError(self.file, self.line, cause)
        tags = Counter(token.pos for sentence in parsed.sentences for token in sentence.tokens)
        if parsed.sentences and not any(tags):
            cause = "the document has no tags: run CoreNLP with the pos annotator"
            raise InputError(self.file, self.line, cause)
        for tag, count in tags.items():
            if not universal_tag(tag):
                report.tally(
                    "token(s) have no Penn Treebank tag, so none of them is a verb", repr(tag[:20]), count
                )
        if self.treeless:
            report.tally(NO_TREE, parsed.doc_id, self.treeless)
        if empty := self.mentions - len(parsed.spans):
            report.tally("empty mention(s) left out", parsed.doc_id, empty)
        if self.second_heads:
            report.tally("token(s) have two heads, and keep the first", parsed.doc_id, self.second_heads)
        check_nesting(parsed, self.file)
        document = to_document(parsed, options, self.file)
        if options.annotated is None and not options.predicted:
            self._doubt_annotation(report)
        return document

    def _doubt_annotation(self, report: ReadReport) -> None:
        """A short text may well have no chain, and CoreNLP's XML then looks as if it had looked for none."""
        where = f" in {self.input}" if self.input else ""
        what = (
            f"CoreNLP document(s){where} count as annotated, but none has a coreference chain: "
            "run CoreNLP with the coref annotator, or pass --not-annotated"
        )
        if self.mentions:
            report.withdraw(what)
        else:
            report.tally(what, self.parsed.doc_id)
