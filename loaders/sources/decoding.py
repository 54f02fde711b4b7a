"""The text of a file, in blocks or lines. Python's codecs decode it, and a bad byte is named with its line."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from charset_normalizer import from_bytes

from verbmotif.loaders import limits
from verbmotif.loaders.reading import ReadOptions, Source, is_text_encoding
from verbmotif.support.errors import InputError

WINDOWS = "cp1252"
_BLOCK = 1 << 16
_XML_DECLARATION = re.compile(rb"\s*<\?xml[^>]{0,100}encoding\s*=\s*[\"'](?![Uu][Tt][Ff])([\w.-]+)")
# Bytes that are no text become a surrogate, so that one bad row or document need not end its file.
_MARKING = "verbmotif.surrogate"
codecs.register_error(_MARKING, lambda error: ("\udc80", getattr(error, "end", 0)))
_NO_TEXT = re.compile("[\0\ud800-\udfff]")


def encoding_of(content: bytes, options: ReadOptions, *others: str) -> str:
    """The one that the file declares, else the user's, else the first of UTF-8 and `others` that fits."""
    # With so small a sample, only the decoding counts, and no guess at the language.
    found = from_bytes(
        content, 1, 1, 100, ["utf_8", "utf_16", "utf_32", *others], preemptive_behaviour=False
    ).best()
    if (xml := _XML_DECLARATION.match(content)) and is_text_encoding(xml[1].decode()):
        return xml[1].decode()
    name = found.encoding if found and (found.bom or not options.encoding) else options.encoding or "utf_8"
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


def whole_characters(start: bytes) -> bytes:
    """A file's start may end within a character, of one to four bytes."""
    start = start[: len(start) // 4 * 4]
    while start[-1:] >= b"\x80":
        start = start[: max(len(start.rstrip(bytes(range(128, 256)))) // 4 * 4, 0)]
    return start


def read_blocks(source: Source) -> Iterator[str]:
    """The text in pieces, with LF for CRLF and CR. All that precedes a bad byte comes before its error."""
    yield from checked_blocks(source, decoded_blocks(source))


def decoded_blocks(source: Source) -> Iterator[str]:
    """With a surrogate for each bad byte, which `checked_blocks` refuses."""
    decoder = codecs.getincrementaldecoder(source.encoding)(_MARKING)
    text = io.IncrementalNewlineDecoder(decoder, translate=True)
    try:
        # `read1`, so that a damaged archive still gives all that comes before the damage.
        yield from map(text.decode, iter(partial(source.stream.read1, _BLOCK), b""))
        yield text.decode(b"", final=True)
    except UnicodeError:
        raise _undecodable(source, 1) from None


def checked_blocks(source: Source, blocks: Iterator[str], line: int = 1) -> Iterator[str]:
    """The blocks start on `line`."""
    for text in blocks:
        if fault := text_fault(source, line, text):
            yield _NO_TEXT.split(text, maxsplit=1)[0]
            raise fault
        line += text.count("\n")
        yield text


def read_lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line with its number and without its ending."""
    for number, line in unchecked_lines(source, limits.LINE_CHARACTERS.most):
        if line is None:
            raise limits.LINE_CHARACTERS.error(source.name, number)
        if ("\0" in line or not line.isascii()) and (fault := text_fault(source, number, line)):
            raise fault
        yield number, line


def unchecked_lines(source: Source, most: int) -> Iterator[tuple[int, str | None]]:
    """Where a bad line costs only itself: ask `text_fault`. None is a line of more than `most` characters."""
    text = io.TextIOWrapper(source.stream, source.encoding, _MARKING)
    try:
        for number, read in enumerate(iter(partial(text.readline, most + 1), ""), 1):
            line = read.removesuffix("\n")
            # Joining files leaves their byte order marks inside.
            yield number, line.removeprefix("\ufeff") if len(line) <= most else None
            rest = read
            while rest and rest[-1] != "\n":
                rest = text.readline(_BLOCK)
    except UnicodeError:
        raise _undecodable(source, 1) from None
    finally:
        # The stream is its opener's to close, and may be closed already.
        with suppress(ValueError):
            text.detach()


def decode(file: str, content: bytes, options: ReadOptions) -> str:
    """A whole file, with its line endings as they are."""
    source = Source(file, "", io.BufferedReader(io.BytesIO()), encoding=encoding_of(content, options))
    return "".join(checked_blocks(source, iter([content.decode(source.encoding, _MARKING)])))


def text_fault(source: Source, line: int, text: str) -> InputError | None:
    """The error for the first bad byte in this text, which starts on `line`."""
    # Encoding finds a surrogate many times faster than a search does.
    with suppress(UnicodeEncodeError):
        if "\0" not in text and (text.isascii() or text.encode()):
            return None
    bad = next(_NO_TEXT.finditer(text))
    line += text.count("\n", 0, bad.start())
    if bad[0] == "\0":
        cause = "a NUL character: this is binary data, or UTF-16 that needs --encoding utf-16-le"
        return InputError(source.name, line, cause)
    return _undecodable(source, line)


def _undecodable(source: Source, line: int) -> InputError:
    name = codecs.lookup(source.encoding).name.upper().removesuffix("-SIG")
    fix = "name its encoding, as in --encoding latin-1, or correct the one that it declares"
    return InputError(source.name, line, f"not {name} text: {fix}")
