"""Read CoreNLP's XML, and Annotated Gigaword, which is a dialect of it."""

from collections.abc import Iterator

from verbmotif.graph.document import Document
from verbmotif.graph.errors import InputError
from verbmotif.loaders.corenlp import Dependency, DocumentBuilder, make_token
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source, wants_type
from verbmotif.loaders.safe_xml import Element, elements, whole_number
from verbmotif.loaders.trees import Token


def read_corenlp_xml(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    count = 0
    for element in elements(source, options, "document"):
        doc_id = _text(element, "docId") or source.fallback_id(count)
        yield from _document(source.name, element, doc_id, _text(element, "docType"), options, report)
        count += 1
    if not count:
        raise InputError(source.name, 1, "not CoreNLP XML: it has no <document>")


def read_annotated_gigaword(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[Document]:
    count = 0
    for element in elements(source, options, "DOC"):
        doc_id = element.get("id", "").strip() or source.fallback_id(count)
        doc_type = element.get("type", "").strip()
        if wants_type(doc_type, options, report):
            yield from _document(source.name, element, doc_id, doc_type, options, report)
        count += 1
    if not count:
        raise InputError(source.name, 1, "not Annotated Gigaword: it has no <DOC>")


def _document(
    file: str, element: Element, doc_id: str, genre: str, options: ReadOptions, report: ReadReport
) -> Iterator[Document]:
    builder = DocumentBuilder(file, element.sourceline, doc_id, genre)
    try:
        # Mentions name a sentence by its id, and a sentence that the parser failed on may be missing.
        numbers: dict[int, int] = {}
        for number, sentence in enumerate(element.iterfind("sentences/sentence"), 1):
            given = whole_number(file, sentence, "id", sentence.get("id", str(number)))
            if numbers.setdefault(given, number) != number:
                raise InputError(file, sentence.sourceline, f"the sentence id {given} is repeated")
            basic = _dependencies(file, sentence, "basic-dependencies")
            propagated = options.arguments == "propagated"
            enhanced = _dependencies(file, sentence, "enhanced-dependencies") if propagated else None
            builder.add_sentence(sentence.sourceline, _tokens(file, sentence), basic, enhanced)
        for container in element.iterchildren("coreferences", "coreference"):
            for chain in container.iter("coreference"):
                name = str(len(builder.parsed.spans))
                for mention in chain.iterchildren("mention"):
                    _add_mention(builder, mention, name, numbers)
        document = builder.document(options, report)
    except InputError as error:
        report.fail(error)
    else:
        yield document


def _tokens(file: str, sentence: Element) -> list[Token]:
    tokens: list[Token] = []
    for element in sentence.iterfind("tokens/token"):
        values = {child.tag: (child.text or "").strip() for child in element}
        due = str(len(tokens) + 1)
        if element.get("id", due).strip() != due:
            raise InputError(file, element.sourceline, f"token {due} is due, not {element.get('id')!r}")
        if "word" not in values:
            raise InputError(file, element.sourceline, "a <token> has no <word>")
        get = values.get
        tokens.append(
            make_token(values["word"], get("lemma", ""), get("POS", ""), get("NER", ""), get("Speaker", ""))
        )
    return tokens


def _dependencies(file: str, sentence: Element, kind: str) -> list[Dependency] | None:
    for graph in sentence:
        if kind in (graph.tag, graph.get("type")):
            return [_dependency(file, dep) for dep in graph.iterchildren("dep")]
    return None


def _dependency(file: str, dep: Element) -> Dependency:
    # CoreNLP has the token's number in `idx`, and Annotated Gigaword as the text.
    ends = {end.tag: end.get("idx") or end.text for end in dep}
    return (
        whole_number(file, dep, "the governor", ends.get("governor")),
        whole_number(file, dep, "the dependent", ends.get("dependent")),
        dep.get("type", "").strip() or "dep",
    )


def _add_mention(builder: DocumentBuilder, mention: Element, chain: str, numbers: dict[int, int]) -> None:
    def number(name: str) -> int:
        return whole_number(builder.file, mention, f"<{name}>", mention.findtext(name))

    if (sentence := number("sentence")) not in numbers:
        raise InputError(
            builder.file, mention.sourceline, f"a mention is in sentence {sentence}: there is none"
        )
    builder.add_mention(
        mention.sourceline,
        chain,
        numbers[sentence],
        range(number("start"), number("end")),
        number("head") if _text(mention, "head") else None,
        mention.get("representative") == "true",
    )


def _text(element: Element, name: str) -> str:
    return (element.findtext(name) or "").strip()
