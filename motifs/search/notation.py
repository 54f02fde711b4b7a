"""The notation for motifs, which `motifs find` reads and the other commands print.

arrest.D < charge.D                  the object of "charge" is linked to the object of "arrest"
arrest[SD] < *                       a frame, and any verb
arrest|detain, charge                either lemma, then "charge" within the window, linked or not
a, b, c: fan_in                      three verbs in one shape
a, b, c: b.S>a.S c.D>b.S             exactly these links, as in the 3-way table
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from verbmotif.graph.document import ROLES
from verbmotif.motifs.columns import SHAPES
from verbmotif.support.errors import VerbmotifError

LETTERS = "abc"
ANY = "*"

_WORD = r'[^\s<>,:.|\[\]*"]+'
_BARE_LEMMA = re.compile(rf"{_WORD}(?: {_WORD})*")
_QUOTED_LEMMA = re.compile(r'"(?:\\.|[^"\\])*"')
# From bytes that the command line could not decode, or from an escape. No store takes these.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_FRAME = re.compile(rf"\[({'?'.join(ROLES)}?)\]")
_ROLE = re.compile(rf"\.([{ROLES}*])(?!\w)")
_LINK = re.compile(rf"([bc])\.([{ROLES}])>([ab])\.([{ROLES}])(?!\w)")
_SHAPE = re.compile("|".join(SHAPES))


@dataclass(frozen=True)
class VerbPattern:
    lemmas: tuple[str, ...] = ()  # none stands for any
    frame: str | None = None
    role: str | None = None


@dataclass(frozen=True)
class Pattern:
    """Verb pairs are named as in `SHAPES`, later verb first, and pairs of roles as in `ROLE_PAIRS`."""

    verbs: tuple[VerbPattern, ...]
    linked: tuple[str, ...] = ()  # the verb pairs joined by `<`
    shape: str | None = None
    links: dict[str, list[str]] | None = None  # verb pair -> all its pairs of roles

    def verb(self, letter: str) -> VerbPattern:
        return self.verbs[LETTERS.index(letter)]

    @property
    def structures(self) -> list[tuple[str, ...]]:
        """The sets of linked verb pairs that an occurrence may have."""
        if len(self.verbs) == 2:
            possible: list[tuple[str, ...]] = [("ba",), ()]
        else:
            possible = [pairs for shape, pairs in SHAPES.items() if self.shape in (None, shape)]
        return [
            pairs
            for pairs in possible
            if set(self.linked) <= set(pairs) and (self.links is None or set(self.links) == set(pairs))
        ]


def parse_pattern(text: str) -> Pattern:
    reader = _Reader(text)
    verbs, linked = [reader.verb()], []
    while len(verbs) < len(LETTERS) and (joint := reader.take("[<,]")):
        if joint[0] == "<":
            linked.append(LETTERS[len(verbs)] + LETTERS[len(verbs) - 1])
        verbs.append(reader.verb())
    if len(verbs) == 1:
        raise reader.error("expected < or a comma and a second verb, as in 'arrest.D < *'")
    shape, links = reader.structure(len(verbs)) if reader.take(":") else (None, None)
    reader.end("a motif has two or three verbs" if text[reader.place :].lstrip()[:1] in ("<", ",") else None)
    for letter, verb in zip(LETTERS, verbs, strict=False):
        if verb.role and not any(letter in pair for pair in linked):
            raise VerbmotifError(
                f"{text!r}: the role .{verb.role} needs a < beside its verb; a frame is in []"
            )
    if links and linked:
        raise VerbmotifError(f"{text!r}: links after the colon say all, so put commas between the verbs")
    pattern = Pattern(tuple(verbs), tuple(linked), shape, links)
    if not pattern.structures:
        raise VerbmotifError(f"{text!r} cannot occur: links must join all its verbs, and a shape fit each <")
    return pattern


def parse_slot(text: str) -> tuple[str, str]:
    """A lemma and a role, from `arrest.D`."""
    reader = _Reader(text)
    verb = reader.verb()
    reader.end()
    if len(verb.lemmas) != 1 or verb.frame is not None or verb.role is None:
        raise VerbmotifError(f"{text!r} must be one verb and a role, such as arrest.D")
    return verb.lemmas[0], verb.role


def write_verb(lemma: str, frame: str | None = None, role: str | None = None) -> str:
    # A spreadsheet would take the first three for a formula, and a command line the dash for an option.
    bare = _BARE_LEMMA.fullmatch(lemma) and lemma.isprintable() and lemma[0] not in "=+@-"
    word = lemma if bare else json.dumps(lemma, ensure_ascii=not lemma.isprintable())
    return word + ("" if frame is None else f"[{frame}]") + (f".{role}" if role else "")


def write_motif(lemmas: Sequence[str], frames: Sequence[str | None], links: str) -> str:
    """`links` is a pair of roles for two verbs, and the table's `links` column for three."""
    if len(lemmas) == 2:
        return " < ".join(map(write_verb, lemmas, frames, links))
    return f"{', '.join(map(write_verb, lemmas, frames))}: {links}"


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.place = text, 0

    def take(self, token: str | re.Pattern[str]) -> re.Match[str] | None:
        self.place = len(self.text) - len(self.text[self.place :].lstrip())
        if found := re.compile(token).match(self.text, self.place):
            self.place = found.end()
        return found

    def error(self, cause: str, place: int | None = None) -> VerbmotifError:
        return VerbmotifError(f"{cause}\n  {self.text}\n  {' ' * (self.place if place is None else place)}^")

    def end(self, cause: str | None = None) -> None:
        if not self.take(r"\Z"):
            raise self.error(cause or "unexpected here; put a lemma with punctuation in double quotes")

    def verb(self) -> VerbPattern:
        lemmas = []
        if not self.take(re.escape(ANY)):
            lemmas.append(self.lemma())
            while self.take(r"\|"):
                lemmas.append(self.lemma())
        frame = self.take(_FRAME)
        if not frame and self.take(r"(?=\[)"):
            raise self.error(f"a frame has roles in the order {', '.join(ROLES)}, such as [SD]")
        role = self.take(_ROLE)
        if not role and self.take(r"(?=\.)"):
            raise self.error(
                "a role is .S, .D or .I; a frame is written [SD], and a lemma with a dot in quotes"
            )
        return VerbPattern(
            tuple(lemmas), frame[1] if frame else None, role[1] if role and role[1] != ANY else None
        )

    def lemma(self) -> str:
        if found := self.take(_BARE_LEMMA):
            lemma = found[0]
        elif found := self.take(_QUOTED_LEMMA):
            try:
                lemma = json.loads(found[0], strict=False)
            except ValueError:
                raise self.error("write a backslash in quotes twice", found.start()) from None
        else:
            raise self.error("expected a verb's lemma or *")
        if _HALF_CHARACTER.search(lemma):
            raise self.error("this lemma is not Unicode text: set the terminal to UTF-8", found.start())
        return str(lemma)

    def structure(self, verbs: int) -> tuple[str | None, dict[str, list[str]] | None]:
        if verbs == len(LETTERS) and (shape := self.take(_SHAPE)):
            return shape[0], None
        links: dict[str, set[str]] = {}
        while link := self.take(_LINK):
            later, later_role, earlier, earlier_role = link.groups()
            links.setdefault(later + earlier, set()).add(earlier_role + later_role)
        if not links:
            shapes = f", or a shape: {', '.join(SHAPES)}" if verbs == len(LETTERS) else ""
            raise self.error(f"expected links such as b.S>a.D{shapes}")
        return None, {pair: sorted(roles) for pair, roles in links.items()}
