"""The text of HTML, and of the formats that a library turns into HTML: Markdown, Word and EPUB.

An EPUB's spine is followed with zipfile and lxml, since EbookLib is under the AGPL.
"""

import posixpath
import re
from typing import IO, Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from verbmotif.loaders.syntax.cleaning.markup import BLOCKS

_NO_TEXT = etree.XPath(
    "//title | //script | //style | //noscript | //template | //svg | //select | //button | //nav | //pre[code]"
    " | //footer[not(ancestor::blockquote)] | //*[@hidden or @role='navigation' or @aria-hidden='true']"
    " | //a[@role='doc-noteref' or starts-with(@id, 'footnote-ref') or starts-with(@href, '#footnote-ref')]"
    " | //sup[not(re:test(., '[a-zA-Z]{2}'))]",
    namespaces={"re": "http://exslt.org/regular-expressions"},
)
# Stands for a line break while the page's own white space is collapsed.
_BREAK = "\u2029"


def html_text(page: str) -> str:
    """Paragraphs between blank lines. A page that marks its main part gives only that."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    root: Any = etree.fromstring(page.encode(), parser) if page.strip() else None
    if fatal := parser.error_log.filter_from_fatals():
        raise ValueError(fatal[0].message)
    if root is None:
        return ""
    for element in list[Any](_NO_TEXT(root)):
        element.clear(keep_tail=True)
    for element in root.iter("pre"):
        text = "".join(element.itertext()).replace("\n", _BREAK)
        element.clear(keep_tail=True)
        element.text = text
    for element in root.iter(*BLOCKS, "br"):
        element.text = _BREAK * (1 if element.tag == "br" else 2) + (element.text or "")
        element.tail = _BREAK * 2 * (element.tag != "br") + (element.tail or "")
    main = root.findall(".//main")
    text = "".join((main[0] if len(main) == 1 else root).itertext())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in text.split(_BREAK))).strip()


def markdown_text(page: str) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    # Writers indent a paragraph more often than they mean code by it.
    parser = MarkdownIt().enable(["table", "strikethrough"]).disable("code")
    parser.use(front_matter_plugin).use(footnote_plugin).add_render_rule("footnote_anchor", lambda *_: "")
    return html_text(parser.render(page))


def word_text(file: IO[bytes]) -> str:
    """With tracked changes accepted and footnotes at the end, and without page heads and comments."""
    import mammoth

    return html_text(mammoth.convert_to_html(file, convert_image=lambda _: []).value)


def epub_text(file: IO[bytes]) -> str:
    """The pages of its spine, but for the table of contents."""
    with ZipFile(file) as book:

        def xml(name: str) -> Any:
            return etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False))

        path = xml("META-INF/container.xml").xpath("string(//*[local-name()='rootfile']/@full-path)")
        package = xml(path)
        items = {item.get("id"): item for item in package.iter("{*}item")}
        spine = dict.fromkeys(items[entry.get("idref")] for entry in package.iter("{*}itemref"))
        names = [
            posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href"))))
            for item in spine
            if "nav" not in item.get("properties", "").split() and "html" in item.get("media-type", "")
        ]
        if "META-INF/encryption.xml" in book.namelist():
            locked = {
                unquote(one.get("URI")) for one in xml("META-INF/encryption.xml").iter("{*}CipherReference")
            }
            if locked.intersection(names):
                raise ValueError("it is locked against copying")
        # XHTML may close any tag in itself, where HTML would take the rest of the page for its content.
        pages = (
            re.sub(r"<(script|title|style)\b[^<>]*/>", "", book.read(name).decode())
            for name in dict.fromkeys(names)
        )
        return "\n\n".join(filter(None, map(html_text, pages)))
