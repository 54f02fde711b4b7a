"""From bytes to lines of text."""

import codecs
import io
import re
from collections.abc import Iterator

from verbmotif.graph.errors import InputError
from verbmotif.loaders.reading import ReadOptions, Source

MAX_LINE = 1 << 26
_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(rb"<\?xml[^>]{0,100}encoding=[\"']([\w.-]+)")
_UNDECODED = re.compile("[\udc80-\udcff]")


def declared_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark or an XML declaration gives."""
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name
    if head.startswith((b"<\0?\0", b"\0<\0?")):
        return "utf-16-le" if head[0] else "utf-16-be"
    if match := _DECLARATION.match(head):
        try:
            # A file that spells its declaration in ASCII is not in the UTF-16 that it may name.
            return match[1].decode() if "<".encode(match[1].decode()) == b"<" else None
        except (LookupError, UnicodeError):
            return None
    return None


def encoding_of(head: bytes, options: ReadOptions) -> str:
    return declared_encoding(head) or options.encoding or "utf-8"


def read_lines(source: Source, options: ReadOptions) -> Iterator[tuple[int, str]]:
    """Each line with its number and without its ending, which may be LF, CRLF or CR."""
    encoding = encoding_of(source.stream.peek(200), options)
    number = 0
    with io.TextIOWrapper(source.stream, encoding, errors="surrogateescape") as text:
        try:
            while line := text.readline(MAX_LINE):
                number += 1
                if len(line) == MAX_LINE:
                    raise InputError(source.name, number, f"a line is longer than {MAX_LINE:,} characters")
                if "\0" in line:
                    cause = "a NUL character: this is binary data, or UTF-16 that needs --encoding utf-16-le"
                    raise InputError(source.name, number, cause)
                if not line.isascii() and _UNDECODED.search(line):
                    raise undecodable(source.name, number, encoding)
                # Joining files leaves their byte order marks inside.
                yield number, line.removeprefix("\ufeff").rstrip("\n")
        except UnicodeError:
            raise undecodable(source.name, number + 1, encoding) from None


def decode(file: str, content: bytes, options: ReadOptions) -> str:
    """A whole file, with its line endings as they are."""
    encoding = encoding_of(content, options)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        raise undecodable(file, content.count(b"\n", 0, error.start) + 1, encoding) from None


def undecodable(file: str, line: int, encoding: str) -> InputError:
    name = encoding.upper().removesuffix("-SIG")
    return InputError(file, line, f"not {name} text: name its encoding, as in --encoding latin-1")
