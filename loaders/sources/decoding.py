"""From bytes to text, in blocks or lines. Every reader gets its text here."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain

from verbmotif.loaders import limits
from verbmotif.loaders.reading import ReadOptions, Source, is_text_encoding
from verbmotif.support.errors import InputError

_BLOCK = 1 << 16
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(rb"\s*<\?xml[^>]{0,100}encoding\s*=\s*[\"']([\w.-]+)")
# The decoder turns each byte that it cannot read into a surrogate.
_NO_TEXT = re.compile("[\0\ud800-\udfff]")


def encoding_of(head: bytes, options: ReadOptions) -> str:
    return _declared_encoding(head) or options.encoding or "utf-8"


def read_blocks(source: Source, options: ReadOptions) -> Iterator[str]:
    """The text in pieces, with LF for CRLF and CR. All that precedes a bad byte comes before its error."""
    yield from checked_blocks(source.name, decoded_blocks(source, options), source.stream.peek(200), options)


def decoded_blocks(source: Source, options: ReadOptions) -> Iterator[str]:
    """With a surrogate for each bad byte, which `checked_blocks` refuses."""
    head = source.stream.peek(200)
    decoder = codecs.getincrementaldecoder(encoding_of(head, options))("surrogateescape")
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    line, text, more = 1, "", True
    while more:
        # `read1`, so that a damaged archive still gives all that comes before the damage.
        more = bool(content := source.stream.read1(_BLOCK))
        # Lines are counted a block late, which spares that of a short file altogether.
        before = text
        try:
            text = newlines.decode(content, final=not more)
        except UnicodeError:
            raise _undecodable(source.name, line + before.count("\n"), head, options) from None
        line += before.count("\n") if more else 0
        yield text


def checked_blocks(
    file: str, blocks: Iterator[str], head: bytes, options: ReadOptions, line: int = 1
) -> Iterator[str]:
    """`head` is the file's first bytes, and the blocks start on `line`."""
    uncounted = ""
    for text in blocks:
        if text:
            line, uncounted = line + uncounted.count("\n"), text
        if (place := _first_bad_character(text)) >= 0:
            yield text[:place]
            line += text.count("\n", 0, place)
            if text[place] == "\0":
                cause = "a NUL character: this is binary data, or UTF-16 that needs --encoding utf-16-le"
                raise InputError(file, line, cause)
            raise _undecodable(file, line, head, options)
        yield text


def read_lines(source: Source, options: ReadOptions) -> Iterator[tuple[int, str]]:
    """Each line with its number and without its ending."""
    number, begun = 1, io.StringIO()
    for block in read_blocks(source, options):
        lines = block.split("\n")
        begun.write(lines[0])
        limits.LINE_CHARACTERS.check(begun.tell(), source.name, number)
        if len(lines) > 1:
            lines[0], begun = begun.getvalue(), io.StringIO()
            begun.write(lines.pop())
            for line in lines:
                # Joining files leaves their byte order marks inside.
                yield number, line.removeprefix("\ufeff")
                number += 1
    if begun.tell():
        yield number, begun.getvalue().removeprefix("\ufeff")


def unchecked_lines(source: Source, options: ReadOptions, most: int) -> Iterator[tuple[int, str | None]]:
    """Where a bad line costs only itself: ask `line_fault`. None is a line of more than `most` characters."""
    number, begun, size = 1, list[str](), 0
    for block in chain(decoded_blocks(source, options), ["\n"]):
        for place, piece in enumerate(block.split("\n")):
            if place:
                yield number, "".join(begun).removeprefix("\ufeff") if size <= most else None
                number, begun, size = number + 1, [], 0
            if (size := size + len(piece)) <= most:
                begun.append(piece)


def line_fault(file: str, line: int, text: str, head: bytes, options: ReadOptions) -> InputError | None:
    """The error for a bad byte in this text, which starts on `line`."""
    try:
        list(checked_blocks(file, iter([text]), head, options, line))
    except InputError as error:
        return error
    return None


def decode(file: str, content: bytes, options: ReadOptions) -> str:
    """A whole file, with its line endings as they are."""
    try:
        text = content.decode(encoding_of(content, options))
        text.encode()
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise _undecodable(file, line, content, options) from None
    return text


def _first_bad_character(text: str) -> int:
    try:
        # Encoding finds a surrogate many times faster than a search does.
        if text.isascii() or text.encode():
            return text.find("\0")
    except UnicodeEncodeError:
        pass
    return next(_NO_TEXT.finditer(text)).start()


def _declared_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark or an XML declaration gives."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if head.startswith((b"<\0?\0", b"\0<\0?")):
        return "utf-16-le" if head[0] else "utf-16-be"
    name = match[1].decode() if (match := _DECLARATION.match(head)) else ""
    # A file that spells its declaration in ASCII is not in the UTF-16 that it may name.
    return name if is_text_encoding(name) and "<".encode(name) == b"<" else None


def _undecodable(file: str, line: int, head: bytes, options: ReadOptions) -> InputError:
    if not _declared_encoding(head):
        fix = "name its encoding, as in --encoding latin-1"
    elif _DECLARATION.match(head):
        fix = "correct the encoding in its XML declaration"
    else:
        fix = "it starts like that encoding, so it is damaged or joined from several files"
    name = encoding_of(head, options).upper().removesuffix("-SIG")
    return InputError(file, line, f"not {name} text: {fix}")
