"""GraphML's `<key>` declarations, which say what each `<data>` element means."""

import unicodedata
from collections.abc import Callable
from typing import Any

from lxml import etree

from verbmotif.graph.attributes import attributes
from verbmotif.graph.document import Document, Edge, Port, Verb
from verbmotif.graph.errors import InputError

XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
MODELS: dict[str, type] = {"graph": Document, "node": Verb, "port": Port, "edge": Edge}

Element = etree._Element
Convert = Callable[[str], Any]


def _integer(text: str) -> int | None:
    if not text:
        return None
    if abs(value := int(text)) >> 63:
        raise ValueError
    return value


def _boolean(text: str) -> bool:
    return ("false", "true", "0", "1", "").index(text.lower()) % 2 == 1


def _list(text: str) -> tuple[str, ...]:
    if text == "[]":
        return ()
    return tuple(filter(None, map(str.strip, text.removeprefix("[").removesuffix("]").split(","))))


# None keeps the text as it is.
_CONVERTERS: dict[str, Convert | None] = {
    "string": None,
    "int": _integer,
    "long": _integer,
    "float": float,
    "double": float,
    "boolean": _boolean,
    "list": _list,
}
_EXPECTED: dict[Convert | None, str] = {
    _integer: "a whole number",
    float: "a number",
    _boolean: "true or false",
}


class Keys:
    """The `<key>` declarations of one domain, which turn an element's `<data>` into a model's fields."""

    def __init__(self, file: str, domain: str, model: type, declarations: list[Element]) -> None:
        self.file, self.domain = file, domain
        known = {a.name: a for a in attributes(model) if a.kind != "extra"}
        # Key id -> (field, converter). Fields of unknown attributes start with "+".
        self.fields: dict[str | None, tuple[str, Convert | None]] = {
            name: (a.field, _CONVERTERS[a.kind]) for name, a in known.items()
        }
        self.defaults: dict[str, Any] = {}
        self.declared: set[str] = set()
        self.has_extra = False
        for key in declarations:
            if key.get("for", "all").strip() not in (domain, "all"):
                continue
            key_id = key.get("id", "").strip()
            self.declared.add(key_id)
            name = key.get("attr.name", key_id).strip()
            if name in known:
                self.fields[key_id] = known[name].field, _CONVERTERS[known[name].kind]
            else:
                self.fields[key_id] = "+" + name, _CONVERTERS.get(key.get("attr.type", "").strip())
                self.has_extra = True
            for default in key.iterchildren("{*}default"):
                self._read(default, key_id, self.defaults)

    def values(self, element: Element, others: list[Element]) -> dict[str, Any]:
        """The fields that `element` sets. Its children that are no `<data>` go to `others`."""
        values = self.defaults.copy()
        fields = self.fields
        for child in element:
            # This loop is most of a corpus's reading time, so the usual case is spelled out here.
            try:
                field, convert = fields[child.get("key")]
                text: Any = child.text
                if text == text.strip() and text.isascii() and not len(child):
                    values[field] = convert(text) if convert else text
                    continue
            except (KeyError, AttributeError, ValueError):
                pass
            if (key_id := child.get("key")) is None:
                others.append(child)
            else:
                self._read(child, key_id.strip(), values)
        if self.has_extra:
            extra = {name[1:]: values.pop(name) for name in sorted(values) if name[0] == "+"}
            values["extra"] = {name: value for name, value in extra.items() if value is not None} or None
        return values

    def _read(self, data: Element, key_id: str, values: dict[str, Any]) -> None:
        if key_id not in self.fields:
            raise InputError(self.file, data.sourceline, f"no <key> declares {key_id!r} for a {self.domain}")
        field, convert = self.fields[key_id]
        text = data.text or ""
        if len(data):
            if field[0] != "+":
                cause = f"{key_id!r} holds markup or an entity reference, where plain text is expected"
                raise InputError(self.file, data.sourceline, cause)
            text += "".join(etree.tostring(child, encoding="unicode") for child in data)
        if data.get(XML_SPACE) != "preserve":
            # Otherwise two spellings of one accented lemma would count apart.
            text = unicodedata.normalize("NFC", text.strip())
        try:
            values[field] = convert(text) if convert else text
        except ValueError:
            cause = f"{key_id!r} is {text[:40]!r}, but must be {_EXPECTED[convert]}"
            raise InputError(self.file, data.sourceline, cause) from None


def declared_keys(file: str, root: Element) -> dict[str, Keys]:
    declarations = list(root.iterchildren("{*}key"))
    return {domain: Keys(file, domain, model, declarations) for domain, model in MODELS.items()}


def graph_name(doc_id: str | None, graph_id: str, fallback: str) -> str:
    # "G" is what editors call every graph.
    return doc_id or (graph_id if graph_id not in ("", "G") else fallback)
