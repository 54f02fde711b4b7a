"""Stream the elements of an XML file, without fetching a DTD or expanding an entity."""

import codecs
from collections.abc import Iterator

from lxml import etree

from verbmotif.graph.errors import InputError
from verbmotif.loaders.decoding import declared_encoding
from verbmotif.loaders.reading import ReadOptions, Source

Element = etree._Element


def elements(source: Source, options: ReadOptions, tag: str) -> Iterator[Element]:
    """Each complete element of this name. It is emptied when the next one is asked for."""
    declared = declared_encoding(source.stream.peek(200))
    events = etree.iterparse(
        source.stream,
        tag=tag,
        encoding=None if declared else _libxml_name(options.encoding),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        for _, element in events:
            _refuse_entities(source.name, element)
            yield element
            element.clear()
            if (parent := element.getparent()) is not None:
                while element.getprevious() is not None:
                    del parent[0]
    except etree.XMLSyntaxError as error:
        fix = ": correct its XML declaration" if declared else ": name its encoding, as in --encoding latin-1"
        hint = fix if "encoding" in error.msg else ""
        raise InputError(source.name, error.lineno or 1, f"not well-formed XML: {error.msg}{hint}") from None
    except LookupError as error:
        raise InputError(source.name, 1, f"the XML parser cannot use this --encoding: {error}") from None


def _libxml_name(encoding: str | None) -> str | None:
    return encoding and codecs.lookup(encoding).name.removesuffix("-sig").replace("iso8859", "iso-8859")


def _refuse_entities(file: str, element: Element) -> None:
    info = element.getroottree().docinfo
    if not info.doctype:
        return
    if info.internalDTD is not None and info.internalDTD.entities():
        raise InputError(file, 1, "its DOCTYPE declares entities, which are never expanded: write them out")
    for entity in element.iter(etree.Entity):
        raise InputError(file, entity.sourceline, f"the entity {entity.text} is never expanded: write it out")


def whole_number(file: str, element: Element, name: str, text: str | None) -> int:
    try:
        return int(text or "")
    except ValueError:
        given = "missing" if text is None else repr(text[:20])
        cause = f"{name} of <{element.tag!s}> is {given}, but must be a whole number"
        raise InputError(file, element.sourceline, cause) from None
