"""Read CoreNLP's XML, and Annotated Gigaword, which is a dialect of it."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from verbmotif.graph.document import Document
from verbmotif.loaders import limits
from verbmotif.loaders.formats import look_ahead
from verbmotif.loaders.formats.corenlp.annotation import Dependency, DocumentBuilder, make_token
from verbmotif.loaders.formats.corenlp.month import documents_of
from verbmotif.loaders.formats.look_ahead import CountedTag
from verbmotif.loaders.formats.safe_xml import Element, XmlStream
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source, wants_type
from verbmotif.loaders.sources.decoding import read_blocks
from verbmotif.loaders.syntax.pieces import Piece, UnreadPart
from verbmotif.loaders.syntax.trees import Token
from verbmotif.support.errors import InputError


def read_corenlp_xml(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    xml, count = XmlStream(source.name, read_blocks(source), "document"), 0
    for element in xml.find("document", xml.root):
        reader = _DocumentReader(source, xml, element, source.fallback_id(count), "")
        yield from report.attempt(reader.read, options, report)
        count += 1
    xml.finish()
    if not count:
        raise InputError(source.name, 1, "not CoreNLP XML: it has no <document>")


def read_annotated_gigaword(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Piece]:
    def pieces(line: int, blocks: Iterator[str], fallback_id: str) -> Iterable[Piece]:
        read, held = partial(_read_story, source.closed(), line, fallback_id), []
        for block in blocks:
            held.append(block)
            if sum(map(len, held)) > look_ahead.LONG:
                return read(chain(held, blocks), options, report)
        # A story names itself, and its number in the file must not decide whether it is known.
        named = re.match(r"""<DOC[^<>]*\sid\s*=\s*["']\s*[^\s"']""", text := "".join(held))
        return [UnreadPart.of(partial(read, held), "" if named else fallback_id, text)]

    count, failures = 0, len(report.failures)
    for line, blocks in documents_of(source, report):
        yield from chain.from_iterable(report.attempt(pieces, line, blocks, source.fallback_id(count)))
        count += 1
    if not count and len(report.failures) == failures:
        raise InputError(source.name, 1, "not Annotated Gigaword: it has no <DOC>")


def _read_story(
    source: Source,
    line: int,
    fallback_id: str,
    blocks: Iterable[str],
    options: ReadOptions,
    report: ReadReport,
) -> list[Document]:
    xml = XmlStream(source.name, iter(blocks), "DOC", line)
    doc_id, doc_type = xml.root.get("id", "").strip() or fallback_id, xml.root.get("type", "").strip()
    if wants_type(doc_type, options, report):
        return [_DocumentReader(source, xml, xml.root, doc_id, doc_type).read(options, report)]
    with xml.document(xml.root):
        xml.finish()
    return []


class _DocumentReader:
    def __init__(self, source: Source, xml: XmlStream, element: Element, doc_id: str, genre: str) -> None:
        self.xml, self.element = xml, element
        self.builder = DocumentBuilder(source, xml.line(element), doc_id, genre)
        # Mentions name a sentence by its id, and a sentence that the parser failed on may be missing.
        self.numbers: dict[int, int] = {}

    def read(self, options: ReadOptions, report: ReadReport) -> Document:
        xml, parsed = self.xml, self.builder.parsed
        with xml.document(self.element, CountedTag(limits.TOKENS, "token", "sentence", "</sentences>")):
            for part in xml.children(self.element):
                if part.tag == "docId":
                    parsed.doc_id = (xml.whole(part).text or "").strip() or parsed.doc_id
                elif part.tag == "docType":
                    parsed.genre = (xml.whole(part).text or "").strip()
                elif part.tag == "sentences":
                    for sentence in xml.find("sentence", part):
                        self._sentence(xml.whole(sentence), options)
                elif part.tag in ("coreferences", "coreference"):
                    self._chains(part)
        return self.builder.document(options, report)

    def _sentence(self, sentence: Element, options: ReadOptions) -> None:
        number = len(self.numbers) + 1
        given = self.xml.number(sentence, "id", sentence.get("id", str(number)))
        if self.numbers.setdefault(given, number) != number:
            raise self.xml.error(sentence, f"the sentence id {given} is repeated")
        basic = self._dependencies(sentence, "basic-dependencies")
        propagated = options.tree_arguments == "propagated"
        enhanced = self._dependencies(sentence, "enhanced-dependencies") if propagated else None
        self.builder.add_sentence(self.xml.line(sentence), self._tokens(sentence), basic, enhanced)

    def _tokens(self, sentence: Element) -> list[Token]:
        tokens: list[Token] = []
        for element in sentence.iterfind("tokens/token"):
            values = {child.tag: (child.text or "").strip() for child in element}
            due = str(len(tokens) + 1)
            if (given := element.get("id", due).strip()) != due:
                raise self.xml.error(element, f"token {due} is due, not {given[:20]!r}")
            if "word" not in values:
                raise self.xml.error(element, "a <token> has no <word>")
            others = (values.get(name, "") for name in ("lemma", "POS", "NER", "Speaker"))
            tokens.append(make_token(values["word"], *others))
        return tokens

    def _dependencies(self, sentence: Element, kind: str) -> list[Dependency] | None:
        for graph in sentence:
            if kind in (graph.tag, graph.get("type")):
                return [self._dependency(dep) for dep in graph.iterchildren("dep")]
        return None

    def _dependency(self, dep: Element) -> Dependency:
        # CoreNLP has the token's number in `idx`, and Annotated Gigaword as the text.
        ends = {end.tag: end.get("idx") or end.text for end in dep}
        return (
            self.xml.number(dep, "the governor", ends.get("governor")),
            self.xml.number(dep, "the dependent", ends.get("dependent")),
            dep.get("type", "").strip() or "dep",
        )

    def _chains(self, element: Element) -> None:
        """CoreNLP calls both a chain and the list of chains <coreference>."""
        chain = None
        for child in self.xml.children(element):
            if child.tag == "mention":
                chain = chain or str(self.builder.mentions)
                self._mention(self.xml.whole(child), chain)
            else:
                self._chains(child)

    def _mention(self, mention: Element, chain: str) -> None:
        def number(name: str) -> int:
            return self.xml.number(mention, f"<{name}>", mention.findtext(name))

        if (sentence := number("sentence")) not in self.numbers:
            raise self.xml.error(mention, f"a mention is in sentence {sentence}: there is none before it")
        self.builder.add_mention(
            self.xml.line(mention),
            chain,
            self.numbers[sentence],
            range(number("start"), number("end")),
            number("head") if mention.findtext("head", "").strip() else None,
            mention.get("representative") == "true",
        )
