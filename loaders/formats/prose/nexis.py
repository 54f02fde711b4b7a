"""Split an export of Nexis into its articles: LexisNexis's text files, and Nexis Uni's Word and PDF files."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from verbmotif.graph.dates import written_date
from verbmotif.graph.document import Extra
from verbmotif.loaders.formats.texts.values import extra_of, guessed

_NUMBERED = re.compile(r"^[ \t\f]*\d+ of \d+ DOCUMENTS?[ \t]*$", re.MULTILINE)
_CLOSED = re.compile(r"^[ \t\f]*End of Document[ \t]*$", re.MULTILINE)
_BODY = re.compile(r"^[ \t\f]*Body[ \t]*$", re.MULTILINE)
# Only these are fields, since an interview has names in capitals before a colon too.
_ABOVE = "byline|section|length|dateline|highlight|headline|source|anchors|guests|series|show"
_BELOW = (
    "load-date|language|graphic|publication-type|document-type|pub-type|journal-code|type|subject|organization|"
    "company|person|geographic|industry|country|state|city|ticker|url|notes|correction|correction-date|distribution"
)
_FIELD = re.compile(rf"({_ABOVE}|{_BELOW}):\s*(.*)", re.IGNORECASE | re.DOTALL)
_END_OF_BODY = re.compile(
    rf"^[ \t\f]*(?:(?:{_BELOW.upper()}|Load-Date):|Classification[ \t]*$|Graphic[ \t]*$)|^ {{5,}}Copyright \d{{4}}",
    re.MULTILINE,
)
_HEADER = re.compile(rf"^(?:{_ABOVE.upper()}):.*(?:\n.*\S.*)*", re.MULTILINE)
_PARAGRAPHS = re.compile(r"\n\s*\n")


def articles(text: str) -> Iterator[tuple[int, str, Extra | None]]:
    """Each one's line, body and metadata. Any other text has none."""
    if "DOCUMENT" in text and (marks := list(_NUMBERED.finditer(text))):
        spans = zip(
            (mark.end() for mark in marks), [*(mark.start() for mark in marks[1:]), len(text)], strict=True
        )
    elif "End of Document" in text and _BODY.search(text) and (marks := list(_CLOSED.finditer(text))):
        stops = [mark.start() for mark in marks] + [len(text)] * bool(_BODY.search(text, marks[-1].end()))
        spans = zip([0, *(mark.end() for mark in marks)], stops, strict=False)
    else:
        return
    line, previous = 1, 0
    for start, stop in spans:
        line, previous = line + text.count("\n", previous, start), start
        yield line, *_article(text[start:stop])


def _article(text: str) -> tuple[str, Extra | None]:
    if label := _BODY.search(text):
        above, rest = text[: label.start()].splitlines(), text[label.end() :]
    else:
        start = _header_end(text)
        above, rest = _PARAGRAPHS.split(text[:start]), text[start:]
    stop = end.start() if (end := _END_OF_BODY.search(rest)) else len(rest)
    above = [" ".join(part.split()) for part in above if part.strip()]
    plain = [part for part in above if not _FIELD.match(part) and not part.startswith("Copyright")]
    day = next((place for place, part in enumerate(plain) if place and written_date(part)), 0)
    fields = {}
    if day:
        # Nexis Uni has the title first, and LexisNexis after the date.
        title = plain[max(day - 2, 0)] if label else " ".join(plain[day + 1 :][-1:])
        fields = {"title": title, "publication": plain[day - 1], "date": written_date(plain[day])}
    for part in above + (rest[stop:].splitlines() if label else _PARAGRAPHS.split(rest[stop:])):
        if field := _FIELD.match(" ".join(part.split())):
            name, value = field[1].lower().replace("-", "_"), field[2].removesuffix(" words")
            fields[name] = written_date(value) or value if name.endswith("date") else value
    return rest[:stop].strip(), extra_of(
        {name: guessed(own, decimal_comma=False) for name, own in fields.items()}
    )


def _header_end(text: str) -> int:
    """After the first run of fields, or else after the centred lines."""
    end = 0
    for field in _HEADER.finditer(text):
        if end and text[end : field.start()].strip():
            break
        end = field.end()
    lines = text.splitlines(keepends=True)
    return end or len(text) - sum(
        map(len, dropwhile(lambda line: line.startswith("   ") or not line.strip(), lines))
    )
