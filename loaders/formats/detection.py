"""Tell a file's format from its first bytes and its name, and find its reader."""

import re
from functools import cache
from importlib import import_module
from itertools import dropwhile, takewhile

from verbmotif.loaders.formats.other_columns import head_column, starts_with_token_number, unread_layout
from verbmotif.loaders.formats.texts.columns import text_columns
from verbmotif.loaders.formats.texts.csv_rows import is_table
from verbmotif.loaders.reading import FORMATS, ReadOptions
from verbmotif.loaders.sources import selection
from verbmotif.loaders.sources.decoding import encoding_of, whole_characters
from verbmotif.loaders.sources.selection import Entry
from verbmotif.loaders.syntax.pieces import Reader
from verbmotif.support.errors import InputError

_PROSE = ("text", "docx", "html", "epub", "markdown", "pdf", "srt", "vtt")
# What people type and save themselves.
TYPED = ("text", "html", "markdown", "srt", "vtt", "csv", "tsv")
# Imported on first use: a run over GraphML pays for no other reader.
_READERS = {
    "graphml": ("graphml.reader", "read_graphml"),
    "conllu": ("conllu.reader", "read_conllu"),
    "conll2012": ("ontonotes.columns", "read_conll2012"),
    "ontonotes": ("ontonotes.release", "read_ontonotes"),
    "agiga": ("corenlp.xml_reader", "read_annotated_gigaword"),
    "corenlp-xml": ("corenlp.xml_reader", "read_corenlp_xml"),
    "corenlp-json": ("corenlp.json_reader", "read_corenlp_json"),
    "ace": ("ace", "read_ace"),
    "gigaword": ("raw_text", "read_gigaword"),
    "wikiextractor": ("raw_text", "read_wikiextractor"),
    **{kind: ("prose.reader", f"read_{kind}") for kind in _PROSE},
    "json": ("texts.json_rows", "read_json"),
    "csv": ("texts.csv_rows", "read_csv"),
    "tsv": ("texts.csv_rows", "read_tsv"),
    "xlsx": ("texts.xlsx_rows", "read_xlsx"),
    "parquet": ("texts.parquet_rows", "read_parquet"),
}
_ENDINGS = {
    (".graphml",): "graphml",
    (".conllu",): "conllu",
    ("conll", "_skel"): "conll2012",
    (".parse", ".coref"): "ontonotes",
    (".apf.xml",): "ace",
    (".json",): "json",
}
_TABLE_ENDINGS = {
    selection.JSON_LINES: "json",
    (".csv",): "csv",
    (".tsv", ".tab"): "tsv",
    selection.WORKBOOKS: "xlsx",
    (".parquet",): "parquet",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WEB_PAGE = re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE)
_TABLES = tuple(_TABLE_ENDINGS.values())
_ROOTS = {"graphml": "graphml", "root": "corenlp-xml", "source_file": "ace"}
_USUAL_GRAPHML = re.compile(rb"(?:<\?xml[^>]*>)?\s*<graphml[\s>]")
XML_COMMENT = r"<!--.*?-->"
_QUOTED = r"""'[^']*+'|"[^"]*+\""""
XML_DOCTYPE = (
    rf"""<!DOCTYPE(?:[^\[>"']|{_QUOTED})*+(?:\[(?:{XML_COMMENT}|{_QUOTED}|<(?!!--)|[^\]"'<])*+\]\s*+)?>"""
)
# What may precede the root element, and that element's name without its prefix.
XML_START = re.compile(
    rf"(?P<prolog>(?:\s|<\?.*?\?>|{XML_COMMENT}|{XML_DOCTYPE})*+)<(?:[\w.-]++:)?(?P<root>[\w.-]++)[\s/>]",
    re.DOTALL,
)
_CORENLP_KEY = re.compile(
    r'"(?:corefs|basicDependencies|basic-dependencies)"\s*:|"sentences"\s*:\s*\[\s*[{\]]'
)
_JSON_ROWS = re.compile(r'\[?\s*\{\s*"')
_JSON_KEY = re.compile(r'"([^"\\]{1,100})"\s*:\s*"')
_JSON_TOKENS = re.compile(r'"sentences"\s*:\s*\[\s*\[\s*"')
_JSON_CHAINS = re.compile(r'"(?:predicted_)?clusters(?:_\w+_offsets)?"\s*:\s*\[\s*\[\s*\[')
_TREE = re.compile(r"\((?:TOP|ROOT)?\s*\([A-Z][^\s()]*\s*\(")
_NO_PROSE = re.compile(r'<doc[\s>]|\[?\s*\{\s*"', re.IGNORECASE)
_CONLL2012_START = re.compile(r"#\s*begin document")
_CONLLU_COMMENT = re.compile(r"#\s*(?:newdoc\b|sent_id\s*=|global\.(?:Entity|columns)\s*=)")
_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){7}")
_CONLL2012_ROW = re.compile(r"(?:[^\t]+\t|\S+\s+)-?\d+\s+0\s+\S+\s+\S+\s+(?:\S*\*\S*|[_-])(?:\s+\S+){5}")


@cache
def reader(name: str) -> Reader:
    module, function = _READERS[name]
    found: Reader = getattr(import_module(f"verbmotif.loaders.formats.{module}"), function)
    return found


def format_of(entry: Entry, head: bytes, options: ReadOptions) -> str | None:
    """The format to read a file in, or None for a stray file."""
    name = entry.file_name
    if options.format == "wikiextractor" and _JSON_ROWS.match(_text(head, options)):
        return "json"
    if options.format and entry.named:
        return options.format
    if not options.format and _USUAL_GRAPHML.match(head):
        return "graphml"
    text = _text(head, options)
    if detected := _detect(text, trees=entry.named or name.lower().endswith(".parse")):
        # Any file would pass for text, annotation and all.
        return None if options.format == "text" else options.format or detected
    meant = entry.named or selection.is_corpus_name(name)
    if not meant and selection.is_paperwork(name):
        return None
    lower = name.lower()
    if not options.format and not entry.beside_corpus:
        _refuse_unread(entry, lower, head)
    if prose := _prose(lower, head, text):
        return prose if options.format == prose or not (options.format or entry.beside_corpus) else None
    if head.strip(b"\0") and (table := _table(lower, head, text, options)):
        # Asking for one kind of file leaves the tables of other kinds alone.
        if options.format in (None, table):
            return table
        if options.format in ("text", *_TABLES) or not selection.may_be_corpus_name(name):
            return None
    is_text = selection.is_text_name(lower)
    # Data that a crash or a full disk has cut off is no stray file.
    meant |= selection.may_be_corpus_name(name) and not head.strip(b"\0")
    if options.format and (meant or is_text or selection.may_be_corpus_name(name) or "." not in name):
        return options.format
    if (meant or (is_text and not entry.beside_corpus)) and (cause := _dependency_columns(text)):
        raise InputError(entry.name, 1, cause)
    if is_text and (entry.beside_corpus or not _NO_PROSE.match(text)):
        return "tsv" if not entry.beside_corpus and is_table(text, options) else "text"
    if not meant and not is_text:
        return None
    if not head.strip():
        raise InputError(entry.name, 1, "the file is empty")
    # The reader that the name asks for can say on which line the file goes wrong.
    for endings, kind in _ENDINGS.items():
        if lower.endswith(endings):
            return kind
    cause = f"in no known format{_likeness(name, text)}: --input-format names one of {', '.join(FORMATS)}"
    raise InputError(entry.name, 1, cause)


def is_raw(kind: str) -> bool:
    """Whether a format's reader gives texts, which is quick, and leaves all else to the parser."""
    return kind in (*_PROSE, "gigaword", "wikiextractor", *_TABLES)


def is_annotation(head: bytes) -> bool:
    """Whether a file starts like a corpus with trees or chains, beside which a text file of its name is no document."""
    text = _text(head, ReadOptions())
    found = _detect(text, trees=False)
    return found not in (None, "gigaword", "wikiextractor") or bool(
        _JSON_ROWS.match(text) and _JSON_CHAINS.search(text)
    )


def _refuse_unread(entry: Entry, name: str, head: bytes) -> None:
    """Also in a folder, since it is a document that would be missing from the counts."""
    name += ".rtf" * head.startswith(b"{\\rtf")
    if head.startswith(_OLD_OFFICE) and name.endswith((".docx", ".xlsx")):
        cause = (
            "it has a password, or is in Office's old format: save it again without one, or as .txt or CSV"
        )
        raise InputError(entry.name, None, cause)
    for endings, others in selection.UNREAD_ENDINGS.items():
        if name.endswith(endings):
            raise InputError(
                entry.name, None, f".{name.rpartition('.')[2]} files are not read: save it as {others}"
            )


def _prose(name: str, head: bytes, text: str) -> str | None:
    if head.startswith(b"%PDF-"):
        return "pdf"
    if _WEB_PAGE.match(text) and (name.endswith(".txt") or "." not in name):
        return "html"
    return next((kind for endings, kind in selection.PROSE_ENDINGS.items() if name.endswith(endings)), None)


def _table(name: str, head: bytes, text: str, options: ReadOptions) -> str | None:
    if head.startswith(b"PAR1\x15"):
        return "parquet"
    if _JSON_ROWS.match(text) and (
        text_columns(_JSON_KEY.findall(text), options)
        or _JSON_TOKENS.search(text)
        or _JSON_CHAINS.search(text)
    ):
        return "json"
    return next((kind for endings, kind in _TABLE_ENDINGS.items() if name.endswith(endings)), None)


def _text(head: bytes, options: ReadOptions) -> str:
    return head.decode(encoding_of(whole_characters(head), options), errors="replace").lstrip()


def _detect(text: str, *, trees: bool) -> str | None:
    """The format that a file starts like. Anything could be plain text, so that is never the answer."""
    # Other corpora keep trees beside the same documents in a richer format.
    if _TREE.match(text) and trees:
        return "ontonotes"
    if text.startswith("<"):
        return _markup(text)
    if text.startswith(("{", "[")):
        return "corenlp-json" if _CORENLP_KEY.search(text) else None
    for line in text.splitlines():
        if _CONLL2012_START.match(line):
            return "conll2012"
        if _CONLLU_COMMENT.match(line):
            return "conllu"
        if line.strip() and not line.startswith("#"):
            return (
                "conll2012" if _CONLL2012_ROW.match(line) else "conllu" if _CONLLU_ROW.match(line) else None
            )
    return None


def _markup(text: str) -> str | None:
    root = XML_START.match(text)
    if not root:
        return None
    name = root["root"].lower()
    if name in ("doc", "file"):
        return _documents(text, wrapped=name == "file")
    if name == "root" and "<document" not in text:
        return None
    return _ROOTS.get(name)


def _documents(text: str, *, wrapped: bool) -> str | None:
    """Many corpora call their documents <DOC>, so what is inside decides."""
    if not (first := re.search(r"<DOC(?:\s[^>]*|/)?>", text, re.IGNORECASE)):
        return None
    if "<sentences>" in text or re.search(r"<P>\s*\( ?\([A-Z]", text):
        return "agiga"
    if re.search(r"<DOC\s+DOCNO\s*=|<TEXT\s+PARTNO\s*=|<COREF\s", text, re.IGNORECASE):
        return "ontonotes"
    if wrapped and not re.search(r"<TEXT>\s*(?:<P>\s*)?[^\s(<]", text):
        return "agiga"
    # WikiExtractor's articles may speak of a <text>.
    if re.search(r"\s(?:url|title)\s*=", first[0]):
        return "wikiextractor"
    return "gigaword" if re.search(r"<TEXT[\s/>]", text, re.IGNORECASE) else None


def _dependency_columns(text: str) -> str | None:
    """The cause for refusing a file that starts with a parsed sentence, but not in CoNLL-U's columns."""
    lines = takewhile(str.strip, dropwhile(lambda line: line[:1] in ("#", ""), text.splitlines()))
    rows = [line.split("\t" if "\t" in line else None) for line in lines]
    numbered = all(row[0] == str(number) for number, row in enumerate(rows, 1))
    if rows and numbered and any(map(starts_with_token_number, rows)) and head_column(rows):
        return unread_layout(rows)
    return None


def _likeness(name: str, text: str) -> str:
    if selection.is_unread_layer(name):
        return " (of OntoNotes, the .parse and .coref files are read)"
    if text.startswith(("{", "[")):
        return (
            " (it starts like JSON, but is not CoreNLP's, and no key is plainly the text: see --text-column)"
        )
    if re.match(r"<doc[\s>]", text, re.IGNORECASE):
        return " (it has a <doc>, but not the <TEXT> of Gigaword)"
    return ""
