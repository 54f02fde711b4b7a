"""The notation for motifs, which `motifs find` reads and the other commands print.

arrest.D < charge.D                  the object of "charge" is linked to the object of "arrest"
arrest[SD] < *                       a frame, and any verb
arrest|detain, charge                either lemma, then "charge" within the window, linked or not
a, b, c: fan_in                      three verbs in one shape
a, b, c: b.S>a.S c.D>b.S             exactly these links, as in the 3-way table
graduate.P(from) < *.S(person)       a port's preposition, entity type or animacy
give up.S < not marry.S              labels, with their particles and their negation
want{actual, not light} < *          conditions on a verb
graduate.S < *{P(to), not be}.S      a port that the verb has, linked or not; lemmas that it is not
arrest < charge; year>=1990          conditions on the document, or on the linked entity
bear.D < study.S < marry.S < die.S   four verbs or more are a thread: the events of one entity
bear.D < die.S: gaps 2               a thread of any length, which may pass over two events at each step
arrest.D=thief|man                   for `motifs uses`: a single verb, and the words that fill its role
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verbmotif.graph.conditions import Condition
from verbmotif.graph.document import MODALITIES, ROLE_CHOICES, ROLES
from verbmotif.graph.lexicon import ANIMACIES, ENTITY_TYPES
from verbmotif.motifs.settings import ALPHABET, LETTERS, MAX_WINDOW, SHAPES, VOICES, CountSettings
from verbmotif.support.errors import VerbmotifError

ANY = "*"

_WORD = r'[^\s<>,:;.|\[\]{}*"]+'
_BARE_LEMMA = re.compile(rf"{_WORD}(?: {_WORD})*")
_QUOTED_LEMMA = re.compile(r'"(?:\\.|[^"\\])*"')
# From bytes that the command line could not decode, or from an escape. No store takes these.
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_FRAME = re.compile(rf"\[({'?'.join(ROLES)}?)\]")
_ROLE = re.compile(rf"\.([{ROLES}*])(?!\w)")
_LINK = re.compile(rf"([bc])\.([{ROLES}])>([ab])\.([{ROLES}])(?!\w)")
_SHAPE = re.compile("|".join(SHAPES))
# Those that are a value of one of the verb's columns.
FLAGS = dict.fromkeys(VOICES, "voice") | dict.fromkeys(MODALITIES, "modality")
_FLAG = re.compile(rf"(not\s+)?(negated|light|{'|'.join(FLAGS)})(?=\s*[,}}])")
_OWN_PORT = re.compile(rf"[{ROLES}](?=\s*[(,}}])")


@dataclass(frozen=True)
class PortPattern:
    """Each field lists what the port may have. An empty one allows all."""

    role: str | None = None
    prepositions: tuple[str, ...] = ()
    entity_types: tuple[str, ...] = ()
    animacies: tuple[str, ...] = ()


@dataclass(frozen=True)
class VerbPattern:
    lemmas: tuple[str, ...] = ()  # none stands for any
    frame: str | None = None
    port: PortPattern = PortPattern()  # the one that is linked
    flags: tuple[tuple[str, bool], ...] = ()  # negated, light or one of FLAGS, and whether it must hold
    other_than: tuple[str, ...] = ()  # lemmas
    has: tuple[PortPattern, ...] = ()  # ports, linked or not

    @property
    def role(self) -> str | None:
        return self.port.role


@dataclass(frozen=True)
class Pattern:
    """Verb pairs are named as in `SHAPES`, later verb first, and pairs of roles as in `ROLE_PAIRS`."""

    verbs: tuple[VerbPattern, ...]
    linked: tuple[str, ...] = ()  # the verb pairs joined by `<`
    shape: str | None = None
    links: dict[str, list[str]] | None = None  # verb pair -> all its pairs of roles
    where: tuple[str, ...] = ()  # conditions on the document's columns
    gaps: int | None = None  # of a thread; None leaves them to `default_gaps`

    @property
    def is_thread(self) -> bool:
        return self.gaps is not None or len(self.verbs) > len(LETTERS)

    def gaps_under(self, settings: CountSettings) -> int:
        return default_gaps(settings) if self.gaps is None else self.gaps

    @property
    def roles(self) -> set[str]:
        """All that it names."""
        named = [port.role or "" for verb in self.verbs for port in (verb.port, *verb.has)]
        named += [verb.frame or "" for verb in self.verbs]
        return set("".join(named + [pair for pairs in (self.links or {}).values() for pair in pairs]))

    def verb(self, letter: str) -> VerbPattern:
        return self.verbs[LETTERS.index(letter)]

    @property
    def structures(self) -> list[tuple[str, ...]]:
        """The sets of linked verb pairs that an occurrence may have, unless it is a thread."""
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
    while len(verbs) < len(ALPHABET) and (joint := reader.take("[<,]")):
        if joint[0] == "<":
            linked.append(ALPHABET[len(verbs)] + ALPHABET[len(verbs) - 1])
        verbs.append(reader.verb())
    if len(verbs) == 1:
        raise reader.error("expected < or a comma and a second verb, as in 'arrest.D < *'")
    shape, links, gaps = None, None, None
    if reader.take(":"):
        if len(verbs) > len(LETTERS) or reader.take("(?=gap)"):
            gaps = reader.gaps()
        else:
            shape, links = reader.structure(len(verbs))
    where = reader.where()
    too_long = len(verbs) == len(ALPHABET) and reader.take("(?=[<,])")
    reader.end(f"a motif has at most {len(ALPHABET)} verbs" if too_long else None)
    pattern = Pattern(tuple(verbs), tuple(linked), shape, links, where, gaps)
    if pattern.is_thread:
        if len(linked) < len(verbs) - 1:
            raise VerbmotifError(
                f"{text!r}: with gaps, or more than three verbs, a motif follows one entity: put < for each comma"
            )
        return pattern
    for letter, verb in zip(LETTERS, verbs, strict=False):
        if verb.port != PortPattern() and not any(letter in pair for pair in linked):
            raise VerbmotifError(
                f"{text!r}: the role .{verb.role or ANY} needs a < beside its verb; a frame is in []"
            )
    if links and linked:
        raise VerbmotifError(f"{text!r}: links after the colon say all, so put commas between the verbs")
    if not pattern.structures:
        raise VerbmotifError(f"{text!r} cannot occur: links must join all its verbs, and a shape fit each <")
    return pattern


def parse_use(text: str) -> tuple[Pattern, tuple[str, ...]]:
    """A pattern of one verb, and the words that its port may have, from `arrest.D=thief|man`."""
    reader = _Reader(text)
    verb = reader.verb()
    words = reader.lemmas() if reader.take("=") else ()
    where = reader.where()
    reader.end("expected a single verb: `motifs find` takes two or more" if reader.take("(?=[<,])") else None)
    return Pattern((verb,), where=where), words


def parse_item(text: str) -> tuple[Pattern, tuple[str, ...]]:
    """As `parse_use` for a single verb, and else as `parse_pattern`."""
    reader = _Reader(text)
    reader.verb()
    return (parse_pattern(text), ()) if reader.take("[<,]") else parse_use(text)


def is_preposition(word: str) -> bool:
    """Whether `P(word)` is read as just this preposition."""
    plain = re.fullmatch(r"[^,(){}<|]+", word) and word == " ".join(word.lower().split())
    return bool(plain) and word not in ENTITY_TYPES + ANIMACIES


def parse_slot(text: str) -> tuple[str, str]:
    """A lemma and a role, from `arrest.D`."""
    reader = _Reader(text)
    verb = reader.verb()
    reader.end()
    if (
        len(verb.lemmas) != 1
        or verb.role is None
        or verb != VerbPattern(verb.lemmas, port=PortPattern(verb.role))
    ):
        raise VerbmotifError(
            f"{text!r} must be one verb and a role, such as arrest.D; filters are options here"
        )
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


def check_gaps(gaps: int) -> None:
    if not isinstance(gaps, int) or not 0 <= gaps <= MAX_WINDOW:
        raise VerbmotifError(f"a thread can have 0 to {MAX_WINDOW} gaps at each step, not {gaps!r}")


def default_gaps(settings: CountSettings) -> int:
    """As between two verbs, `<` joins neighbours in a chain, or with the relation entity all in the window."""
    return MAX_WINDOW if settings.relation == "entity" else 0


def thread_ending(length: int, gaps: int, settings: CountSettings) -> str:
    """What must follow the events for them to be read as this thread."""
    return "" if length > len(LETTERS) and gaps == default_gaps(settings) else f": gaps {gaps}"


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
        lemmas = () if self.take(re.escape(ANY)) else self.lemmas()
        frame = self.take(_FRAME)
        if not frame and self.take(r"(?=\[)"):
            raise self.error(f"a frame has roles in the order {', '.join(ROLES)}, such as [SD]")
        verb = VerbPattern(lemmas, frame[1] if frame else None)
        if self.take(r"\{"):
            verb = self.condition(verb)
            while self.take(","):
                verb = self.condition(verb)
            if not self.take(r"\}"):
                raise self.error("expected a comma or }")
        if role := self.take(_ROLE):
            return replace(verb, port=self.port(None if role[1] == ANY else role[1]))
        if self.take(r"(?=\.)"):
            raise self.error(
                f"a role is {ROLE_CHOICES}; a frame is written [SD], and a lemma with a dot in quotes"
            )
        return verb

    def condition(self, verb: VerbPattern) -> VerbPattern:
        """The verb with one more of the conditions in its braces."""
        if flag := self.take(_FLAG):
            return replace(verb, flags=(*verb.flags, (flag[2], not flag[1])))
        if role := self.take(_OWN_PORT):
            return replace(verb, has=(*verb.has, self.port(role[0])))
        if self.take(r"not\s"):
            return replace(verb, other_than=verb.other_than + self.lemmas())
        raise self.error(
            "expected negated, light, a voice, a modality, a port such as P(to), or not and lemmas"
        )

    def port(self, role: str | None) -> PortPattern:
        """With the conditions in its round brackets, if it has any."""
        if not self.take(r"\("):
            return PortPattern(role)
        fields: dict[str, tuple[str, ...]] = {}
        while not fields or self.take(","):
            if not (found := self.take(r"[^,(){}<]+")) or _HALF_CHARACTER.search(found[0]):
                raise self.error("expected a preposition, an entity type or an animacy")
            words = tuple(" ".join(word.lower().split()) for word in found[0].split("|"))
            kinds = {
                "entity_types" if w in ENTITY_TYPES else "animacies" if w in ANIMACIES else "prepositions"
                for w in words
            }
            if "prepositions" in kinds and role != "P":
                choices = ", ".join(ENTITY_TYPES + ANIMACIES)
                raise self.error(f"expected one of {choices}; only P has a preposition", found.start())
            if len(kinds) > 1 or kinds & fields.keys():
                raise self.error(
                    "put | between choices of one kind, and a comma between kinds", found.start()
                )
            fields[kinds.pop()] = words
        if not self.take(r"\)"):
            raise self.error("expected a comma or )")
        return PortPattern(role, **fields)

    def lemmas(self) -> tuple[str, ...]:
        lemmas = [self.lemma()]
        while self.take(r"\|"):
            lemmas.append(self.lemma())
        return tuple(lemmas)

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

    def where(self) -> tuple[str, ...]:
        conditions = []
        while found := self.take(";([^;]*)"):
            conditions.append(str(Condition.parse(found[1])))
        return tuple(conditions)

    def gaps(self) -> int:
        if not (found := self.take(r"gaps\s+([0-9]{1,9})")):
            raise self.error("expected gaps and a number, as in 'bear.D < die.S: gaps 2'")
        check_gaps(gaps := int(found[1]))
        return gaps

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
