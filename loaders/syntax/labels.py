"""The names that Universal Dependencies 2 has for the labels of UD1, Stanford and spaCy."""

from collections.abc import Iterable
from functools import lru_cache

from verbmotif.loaders.syntax.english import words

AUXILIARIES = ("aux", "aux:pass", "cop")
SUBJECTS = ("nsubj", "nsubj:pass")
ANY_SUBJECT = (*SUBJECTS, "csubj", "csubj:pass")

_RENAMED = {
    "dobj": "obj",
    "dative": "iobj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "nmod:agent": "obl:agent",
    "poss": "nmod:poss",
    "det:poss": "nmod:poss",
    "prt": "compound:prt",
    "rcmod": "acl:relcl",
    "relcl": "acl:relcl",
    **dict.fromkeys(("partmod", "infmod", "vmod"), "acl"),
    **dict.fromkeys(("acomp", "oprd"), "xcomp"),
    **dict.fromkeys(("npadvmod", "tmod"), "obl"),
    "complm": "mark",
    "purpcl": "advcl",
    "possessive": "case",
    "nn": "compound",
    "num": "nummod",
    "mwe": "fixed",
    "intj": "discourse",
}
_KEPT_SUBTYPES = {*_RENAMED.values(), "nsubj:outer", "csubj:outer", "advcl:relcl"}
_OLDER = {label for label in _RENAMED if ":" not in label} | words("prep pobj pcomp agent attr neg")
# All relations of UD2, and the rest of Stanford's and spaCy's.
_KNOWN = _OLDER | words(
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated "
    "expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct reparandum root "
    "vocative xcomp abbrev foreign meta name nounmod npmod number preconj predet quantmod ref rel remnant "
    "subtok xsubj"
)


@lru_cache(maxsize=4096)
def relation(label: str) -> str:
    """A label's UD2 name, without the subtypes that no rule reads."""
    parts = label.lower().split(":")
    for name in ":".join(parts[:2]), parts[0]:
        if name in _RENAMED:
            return _RENAMED[name]
        if name in _KEPT_SUBTYPES:
            return name
    return parts[0]


def is_known(label: str) -> bool:
    return relation(label).partition(":")[0] in _KNOWN


def is_older_scheme(labels: Iterable[str]) -> bool:
    """Whether any of these labels is UD1's, Stanford's or spaCy's, and not UD2's."""
    return any(label.lower() in _OLDER for label in labels)
