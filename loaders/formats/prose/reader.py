"""A file is a document, unless it is an export of Nexis.

These formats are tested on small generated and model-written files: not on real Nexis exports, nor on PDFs with
columns.
"""

import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from verbmotif.loaders import limits
from verbmotif.loaders.formats.office import unreadable_as, whole_file
from verbmotif.loaders.formats.prose import markup, nexis, pdf, subtitles
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_blocks
from verbmotif.loaders.syntax.pieces import RawText
from verbmotif.support.errors import InputError

# A page with fewer characters is a picture, perhaps with a stamp on it.
_SCANNED = 20


def read_text(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[RawText]:
    text = _decoded(source)
    if len(text) > limits.LINE_CHARACTERS.most:
        for number, length in enumerate(map(len, text.split("\n")), 1):
            limits.LINE_CHARACTERS.check(length, source.name, number)
    return _documents(source, text, report)


def read_pdf(source: Source, options: ReadOptions, report: ReadReport) -> Iterator[RawText]:
    pages, size = [], limits.LimitCounter(limits.TEXT_BYTES, source.name)
    with unreadable_as("a PDF", source):
        for page in pdf.pdf_pages(whole_file(source)):
            size.add(len(page), None)
            pages.append(page)
    scanned = [number for number, page in enumerate(pages, 1) if len(page.strip()) < _SCANNED]
    if not "".join(pages).strip() or len(scanned) > max(1, 0.9 * len(pages)):
        cause = (
            "a scanned PDF, without a text layer: run OCR on it, and save it as .txt or as a searchable PDF"
        )
        raise InputError(source.name, None, cause)
    if blank := [number for number in scanned if not pages[number - 1].strip()]:
        report.tally(
            "PDF page(s) have no text, and are blank or scanned", f"{source.name} page {blank[0]}", len(blank)
        )
    return _documents(source, "\f".join(pages) + "\f", report)


def _read_packed(
    what: str, extract: Callable[[IO[bytes]], str], source: Source, options: ReadOptions, report: ReadReport
) -> Iterator[RawText]:
    with unreadable_as(what, source):
        text = extract(whole_file(source, limits.MARKUP_BYTES))
    return _documents(source, text, report)


def _read_marked(
    what: str, extract: Callable[[str], str], source: Source, options: ReadOptions, report: ReadReport
) -> Iterator[RawText]:
    with unreadable_as(what, source):
        text = extract(_decoded(source))
    return _documents(source, text, report)


read_docx = partial(_read_packed, "a Word document", markup.word_text)
read_epub = partial(_read_packed, "an e-book", markup.epub_text)
read_html = partial(_read_marked, "HTML", markup.html_text)
read_markdown = partial(_read_marked, "Markdown", markup.markdown_text)
read_srt = partial(_read_marked, "subtitles", subtitles.srt_text)
read_vtt = partial(_read_marked, "subtitles", subtitles.vtt_text)


def _decoded(source: Source) -> str:
    text, size, line = io.StringIO(), limits.LimitCounter(limits.TEXT_BYTES, source.name), 1
    for block in read_blocks(source):
        line += block.count("\n")
        size.add(len(block.encode()), line)
        text.write(block)
    if not text.getvalue().replace("\ufeff", "").strip():
        raise InputError(source.name, 1, "the file is empty")
    return text.getvalue()


def _documents(source: Source, text: str, report: ReadReport) -> Iterator[RawText]:
    if not text.strip():
        raise InputError(source.name, None, "it has no text")
    limits.TEXT_BYTES.check(len(text.encode()), source.name, None)
    number = 0
    for number, (line, body, extra) in enumerate(nexis.articles(text), 1):
        if body:
            yield RawText(source.name, line, source.fallback_id(number), body, extra=extra)
        else:
            report.tally("article(s) without text skipped", f"{source.name}:{line}")
    if not number:
        yield RawText(source.name, 1, source.fallback_id(), text)
