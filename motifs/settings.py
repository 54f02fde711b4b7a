"""What is counted: the choices that make two motif tables comparable or not."""

import os
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from verbmotif.graph.conditions import Condition
from verbmotif.graph.document import MODALITIES
from verbmotif.graph.lexicon import ANIMACIES, ENTITY_TYPES
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.settings import Setting, check_settings, declared, listed, setting

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_WINDOW = 6
MAX_WINDOW = 50
RELATIONS = ("coref", "entity")
CHAINS = ("gold", "predicted", "mixed")
VOICES = ("active", "passive")
_ANY = "any"  # modality, where the default is another
# The verbs of a thread in text order, and those of a motif.
ALPHABET = string.ascii_lowercase
LETTERS = ALPHABET[:3]
# The later verb first. A shape says which of them are linked.
VERB_PAIRS = ("ba", "ca", "cb")
SHAPES = {
    "chain": ("ba", "cb"),
    "fan_in": ("ba", "ca"),
    "fan_out": ("ca", "cb"),
    "triangle": VERB_PAIRS,
}

# It chooses documents, but unlike `where` it is no part of a table's stamp.
GENRES = Setting(
    name="genres", default=(), help="Only documents of this genre.", flag="--genre", label="Genres"
)


@dataclass(frozen=True, kw_only=True)
class CountSettings:
    window: int = setting(
        DEFAULT_WINDOW,
        "The longest link, in verbs.",
        bounds=(1, MAX_WINDOW),
        label="Window, in verbs",
        unset="the corpus's",
    )
    relation: str = setting(
        "coref",
        "What links ports: coref is an edge between neighbours in a chain, and entity is being of one entity.",
        choices=RELATIONS,
        label="A link joins",
    )
    skip_participants: bool = setting(
        False, "Leave out links between I, you and we.", label="Leave out links between I, you and we"
    )
    particles: bool = setting(
        True,
        'Tell "give up" from "give", and "be ill" from "be".',
        off="--no-particles",
        label="Tell “give up” from “give”",
        unset="the corpus's",
    )
    chains: str | None = setting(
        None,
        "The annotation's chains, a model's, or mixed: each document's gold ones, else its predicted ones.",
        choices=CHAINS,
        label="Chains",
        unset="gold, else predicted",
    )
    min_probability: float = setting(
        0.0,
        "Drop predicted edges that are less likely than this.",
        bounds=(0.0, 1.0),
        label="Least probability",
    )
    prepositions: bool = setting(
        False, 'Tell "look for" from "look at". Needs extended ports.', label="Tell “look for” from “look at”"
    )
    # A verb that fails these is in no motif, but keeps its place.
    negated: bool | None = setting(
        None, "Only verbs that are negated, or are not.", off="--not-negated", label="Negated", unset="either"
    )
    voice: str | None = setting(None, "Only verbs in this voice.", choices=VOICES, label="Voice", unset="any")
    skip_verbs: Sequence[str] = setting(
        (),
        "Leave out these lemmas: be,have,say, or @FILE with one on each line.",
        metavar="WORDS",
        label="Verbs to leave out",
        unset="such as be, have",
        separator=",",
    )
    skip_light: bool = setting(
        False, 'Leave out uses like "going to", "take place" and "you know".', label="Leave out light uses"
    )
    # One port of each link must fit these.
    entity_types: Sequence[str] = setting(
        (),
        "Only links with a port of this type.",
        flag="--entity-type",
        choices=ENTITY_TYPES,
        label="Entity types",
    )
    animacy: str | None = setting(
        None, "Only links with such a port.", choices=ANIMACIES, label="Animacy", unset="any"
    )
    where: Sequence[str] = setting(
        (),
        "Only documents or entities with such a column: 'year>=1990', 'gender=female', 'main=true', 'name=Ann Lee'.",
        metavar="CONDITION",
        label="Documents or entities with",
        unset="such as year>=1990; gender=female",
        separator=";",
    )
    merge_negated: bool = setting(
        False,
        'Count "not marry" as "marry".',
        off="--no-merge-negated",
        label="Count “not marry” as “marry”",
        unset="the corpus's",
    )
    modality: Sequence[str] = setting(
        (),
        "Only verbs of this modality: actual is what the text states.",
        choices=(*MODALITIES, _ANY),
        label="Modalities",
    )

    def __post_init__(self) -> None:
        """Equal settings become equal values, however they were given."""
        lists = {
            "skip_verbs": _stop_list(self.skip_verbs),
            "entity_types": listed(self.entity_types),
            "modality": [] if _ANY in listed(self.modality) else listed(self.modality),
            "where": [str(Condition.parse(text)) for text in listed(self.where)],
        }
        for name, values in lists.items():
            object.__setattr__(self, name, tuple(sorted(set(values))))
        check_settings(self)
        vars(self).update(window=int(self.window), min_probability=float(self.min_probability))
        if self.chains == "gold" and self.min_probability:
            raise VerbmotifError(
                "--min-probability drops doubtful predictions, but these chains are gold, and annotation has "
                "no probabilities: leave it out, or give --chains predicted"
            )

    @property
    def filters_verbs(self) -> bool:
        return self != self.with_all_verbs()

    def with_all_verbs(self) -> Self:
        return replace(self, negated=None, voice=None, skip_verbs=(), skip_light=False, modality=())

    @property
    def bare_lemmas(self) -> bool:
        """Whether a verb's label is just its lemma."""
        return self.merge_negated and not (self.particles or self.prepositions)

    @property
    def filters_ports(self) -> bool:
        return bool(self.entity_types or self.animacy or self.chooses_entities)

    @property
    def chooses_entities(self) -> bool:
        return any(Condition.parse(text).is_on_entity for text in self.where)

    @property
    def predicted(self) -> bool:
        """Whether any of the chains are."""
        return self.chains in ("predicted", "mixed")

    @property
    def basis(self) -> str:
        """The chains in words, for tables and pages."""
        cut = f" without edges below probability {self.min_probability:g}" if self.min_probability else ""
        return (
            f"{'gold and ' * (self.chains == 'mixed')}predicted chains{cut}"
            if self.predicted
            else "gold chains"
        )

    def noted_on(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        frame.attrs["chains"] = self.basis
        return frame


def stamped_settings(stored: dict[str, Any]) -> CountSettings:
    """Formats 1 and 2 name predicted chains as a relation, and have no negation in their labels."""
    if stored["relation"] == "predicted":
        stored = stored | {"relation": "coref", "chains": "predicted"}
    return CountSettings(**stored | {"merge_negated": stored.get("merge_negated", True)})


def check_window(window: int) -> None:
    declared(CountSettings)["window"].check(window)


def _stop_list(given: Sequence[str] | os.PathLike[str] | None) -> list[str]:
    """One string is a list with commas, or @FILE."""
    if isinstance(given, str) and given.startswith("@"):
        given = Path(given[1:]).expanduser()
    if isinstance(given, os.PathLike):
        try:
            given = re.sub("#.*", "", Path(given).read_text("utf-8-sig"))
        except (OSError, UnicodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
            raise InputError(str(given), None, f"cannot read the list of verbs: {cause}") from None
    entries = (entry for text in listed(given) for entry in re.split(r"[,;\t\r\n]", text))
    return [" ".join(words) for entry in entries if (words := entry.split())]
