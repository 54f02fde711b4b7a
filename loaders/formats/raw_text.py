"""Read text without annotation: raw Gigaword and WikiExtractor's articles."""

import io
import re
from collections.abc import Iterator

from verbmotif.graph.document import Extra
from verbmotif.loaders import limits
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source, wants_type
from verbmotif.loaders.sources.decoding import read_lines
from verbmotif.loaders.syntax.cleaning.markup import ENTITY, unescape_entity
from verbmotif.loaders.syntax.pieces import RawText
from verbmotif.support.errors import InputError

# A "<" that opens no tag is text: SGML corpora do not always escape it.
TAG = re.compile(r"<(/?)([A-Za-z][\w.-]*+)((?:\s[^<>]*+)?)/?>")
_ATTRIBUTE = re.compile(r"""(?<!\w)(\w++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ARTICLE = re.compile(r"<doc((?:\s.*)?)>")
# Older releases do not escape a quotation mark in a title.
_ARTICLE_ATTRIBUTE = re.compile(r'\s(\w++)="(.*?)"(?=\s\w++="|\s*+$)')


def read_gigaword(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[RawText]:
    """The `<TEXT>` of each `<DOC>`. Headlines and datelines are left out, as in Annotated Gigaword."""
    for count, (line, attributes, text) in enumerate(_blocks(source)):
        doc_id, doc_type = attributes.get("id") or source.fallback_id(count), attributes.get("type", "")
        if not attributes and source.name.lower().endswith(".sgm"):
            report.tally(".sgm file(s) have no .apf.xml, and are read without annotation", source.name)
        if wants_type(doc_type, options, report):
            yield RawText(source.name, line, doc_id, unescaped(text), doc_type)


def read_wikiextractor(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[RawText]:
    """Each `<doc>`, whose tags stand on lines of their own. Its `title` and `url` stay on the document."""
    article: RawText | None = None
    text = _Text(source.name)
    for number, line in read_lines(source):
        if opening := _ARTICLE.fullmatch(line.strip()):
            if article:
                report.fail(InputError(source.name, article.line, "this <doc> is never closed"))
            extra: Extra = {key: unescaped(value) for key, value in _ARTICLE_ATTRIBUTE.findall(opening[1])}
            article = RawText(
                source.name,
                number,
                str(extra.pop("id")) if "id" in extra else source.fallback_id(number),
                "",
                extra=extra or None,
            )
            text = _Text(source.name)
        elif article and line.strip() == "</doc>":
            article.text = unescaped(str(text))
            title = str((article.extra or {}).get("title", ""))
            if has_body(title, article.text, f"{source.name}:{article.line}", report):
                yield article
            article = None
        elif article:
            text.add(number, line + "\n")
        elif line.strip():
            raise InputError(
                source.name, number, "not WikiExtractor's output: there is text outside any <doc>"
            )
    if article:
        raise InputError(source.name, article.line, "this <doc> is never closed: is the file cut short?")


def has_body(title: str, text: str, where: str, report: ReadReport) -> bool:
    """Whether an article is read. The others are counted."""
    if text.strip() in ("", title.strip()):
        report.tally("article(s) without text skipped, such as redirects", where)
        return False
    return True


def tag_attributes(text: str) -> dict[str, str]:
    return {key.lower(): "".join(value).strip() for key, *value in _ATTRIBUTE.findall(text)}


def unescaped(text: str) -> str:
    return ENTITY.sub(lambda entity: unescape_entity(entity[0]), text)


def _blocks(source: Source) -> Iterator[tuple[int, dict[str, str], str]]:
    opened_at, count, in_text = 0, 0, False
    attributes: dict[str, str] = {}
    text = _Text(source.name)
    for number, line in read_lines(source):
        # A piece of text, then the three groups of a tag, and so on.
        pieces = [*TAG.split(line + "\n"), "", "", ""]
        for piece, closes, name, rest in zip(*[iter(pieces)] * 4, strict=True):
            if in_text:
                text.add(number, piece + "\n\n" * (name.upper() in ("P", "TEXT")))
            elif not opened_at and piece.strip() and not piece.lstrip().startswith(("<?", "<!")):
                raise InputError(source.name, number, "not Gigaword: there is text outside any <DOC>")
            if name.upper() == "TEXT":
                in_text = bool(opened_at) and not closes
            elif name.upper() == "DOC":
                if bool(closes) != bool(opened_at):
                    cause = (
                        f"the <DOC> of line {opened_at} is never closed" if opened_at else "no <DOC> is open"
                    )
                    raise InputError(source.name, number, cause)
                if closes:
                    yield opened_at, attributes, str(text)
                    count += 1
                attributes = tag_attributes(rest)
                opened_at, in_text, text = 0 if closes else number, False, _Text(source.name)
    if opened_at:
        raise InputError(source.name, opened_at, "this <DOC> is never closed: is the file cut short?")
    if not count:
        raise InputError(source.name, 1, "not Gigaword: it has no <DOC>")


class _Text:
    """One document's text, refused before it fills the memory."""

    def __init__(self, file: str) -> None:
        self.size = limits.LimitCounter(limits.TEXT_BYTES, file)
        self.text = io.StringIO()

    def add(self, line: int, piece: str) -> None:
        self.size.add(len(piece.encode()), line)
        self.text.write(piece)

    def __str__(self) -> str:
        return self.text.getvalue()
