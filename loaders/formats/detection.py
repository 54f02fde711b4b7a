"""Tell a file's format from its first bytes and its name, and find its reader."""

import re
from functools import cache
from importlib import import_module

from verbmotif.loaders.reading import FORMATS, Reader, ReadOptions
from verbmotif.loaders.sources import selection
from verbmotif.loaders.sources.decoding import encoding_of
from verbmotif.loaders.sources.selection import Entry
from verbmotif.support.errors import InputError

# Imported on first use: a run over GraphML pays for no other reader.
_READERS = {
    "graphml": ("graphml.reader", "read_graphml"),
    "conllu": ("conllu.reader", "read_conllu"),
    "conll2012": ("conll2012", "read_conll2012"),
    "agiga": ("corenlp.xml_reader", "read_annotated_gigaword"),
    "corenlp-xml": ("corenlp.xml_reader", "read_corenlp_xml"),
    "corenlp-json": ("corenlp.json_reader", "read_corenlp_json"),
    "ace": ("ace", "read_ace"),
    "gigaword": ("raw_text", "read_gigaword"),
    "text": ("raw_text", "read_text"),
}
_ENDINGS = {
    (".graphml",): "graphml",
    (".conllu",): "conllu",
    ("conll", "_skel"): "conll2012",
    (".apf.xml",): "ace",
    (".json", ".jsonl"): "corenlp-json",
}
_ROOTS = {"graphml": "graphml", "root": "corenlp-xml", "file": "agiga", "source_file": "ace"}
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
_CONLL2012_START = re.compile(r"#\s*begin document")
_CONLLU_COMMENT = re.compile(r"#\s*(?:newdoc\b|sent_id\s*=|global\.(?:Entity|columns)\s*=)")
_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?(?:\t[^\t]*){7}")
_CONLL2012_ROW = re.compile(r"\S+\s+-?\d+\s+0\s+\S+\s+\S+\s+(?:\S*\*\S*|[_-])(?:\s+\S+){5}")


@cache
def reader(name: str) -> Reader:
    module, function = _READERS[name]
    found: Reader = getattr(import_module(f"verbmotif.loaders.formats.{module}"), function)
    return found


def format_of(entry: Entry, head: bytes, options: ReadOptions) -> str | None:
    """The format to read a file in, or None for a stray file."""
    name = entry.file_name
    if options.format and entry.named:
        return options.format
    if detected := _detect(head, options):
        # Any file would pass for text, annotation and all.
        return None if options.format == "text" else options.format or detected
    meant = entry.named or selection.is_corpus_name(name)
    if not meant and selection.is_paperwork(name):
        return None
    lower = name.lower()
    is_text = lower.endswith((".txt", ".text"))
    # Data that a crash or a full disk has cut off is no stray file.
    meant |= selection.may_be_corpus_name(name) and not head.strip(b"\0")
    if options.format and (meant or is_text or selection.may_be_corpus_name(name) or "." not in name):
        return options.format
    if is_text:
        return "text"
    if not meant:
        return None
    if not head.strip():
        raise InputError(entry.name, 1, "the file is empty")
    # The reader that the name asks for can say on which line the file goes wrong.
    for endings, kind in _ENDINGS.items():
        if lower.endswith(endings):
            return kind
    raise InputError(entry.name, 1, f"in no known format: --input-format names one of {', '.join(FORMATS)}")


def _detect(head: bytes, options: ReadOptions) -> str | None:
    """The format that a file starts like. Anything could be plain text, so that is never the answer."""
    if _USUAL_GRAPHML.match(head):
        return "graphml"
    text = head.decode(encoding_of(head, options), errors="replace").lstrip()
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
    if name == "doc":
        if "<sentences>" in text or re.search(r"<P>\s*\( ?\([A-Z]", text):
            return "agiga"
        return "gigaword"
    if name == "root" and "<document" not in text:
        return None
    return _ROOTS.get(name)
