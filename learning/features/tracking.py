"""Follow entities through all the mentions of a text, by rule: names, repeated nouns, and salience for pronouns.

Only ports have labels to learn from, so this is not learnt. It decides nothing either: its findings are features.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from verbmotif.learning.features import lexicon
from verbmotif.learning.features.context import THIRD_PERSON
from verbmotif.learning.features.tree_mentions import TreeMention

# What a mention adds to its entity's salience, after Lappin & Leass (1994).
WEIGHTS = {"nsubj": 1.0, "nsubj:pass": 0.9, "obj": 0.5, "iobj": 0.5, "nmod:poss": 0.5, "root": 0.5}
OTHER_WEIGHT = 0.2
_PER_SENTENCE = 0.35
_PER_MENTION = 0.93
# How many entities a mention is compared with, which keeps the time linear.
_RECENT = 14
_NAMESAKES = 6


@dataclass(slots=True, eq=False)
class Entity:
    number: int
    last: TreeMention
    plural: bool
    gender: str = ""
    person: bool = False
    pronoun: str = ""  # the latest that stood for it
    name: frozenset[str] = frozenset()
    title: str = ""
    modifiers: frozenset[str] = frozenset()
    salience: float = 0
    seen: int = 0  # the number of `last` among the mentions
    heads: set[str] = field(default_factory=set)


# The entities that a mention may be of, each with a weight.
Choices = dict[Entity, float]


def track(mentions: Iterable[TreeMention]) -> list[tuple[Entity, Choices]]:
    """For each mention its entity, and the earlier ones that it had to choose from."""
    tracker = _Tracker()
    return [tracker.take(number, mention) for number, mention in enumerate(mentions)]


class _Tracker:
    def __init__(self) -> None:
        # Dictionaries as ordered sets, with the latest entity last.
        self.recent: dict[str, dict[Entity, None]] = {pronoun: {} for pronoun in THIRD_PERSON}
        self.by_word: dict[str, dict[Entity, None]] = defaultdict(dict)
        self.at: dict[tuple[int, int], Entity] = {}

    def take(self, number: int, mention: TreeMention) -> tuple[Entity, Choices]:
        if mention.kind == "pronoun":
            choices = self._for_pronoun(number, mention) if mention.head in self.recent else {}
        else:
            choices = self._for_name(mention) if mention.name else self._for_noun(mention)
        entity = max(choices, key=choices.__getitem__) if choices else None
        if mention.describes >= 0 and not (entity and mention.name):
            described = self.at.get((mention.sentence, mention.describes))
            if described and not (described.name and mention.name):
                entity = described
        entity = entity or Entity(number, mention, mention.plural, modifiers=mention.modifiers, seen=number)
        self._add(number, mention, entity)
        return entity, choices

    def _add(self, number: int, mention: TreeMention, entity: Entity) -> None:
        entity.salience = _salience(entity, number, mention) + WEIGHTS.get(mention.relation, OTHER_WEIGHT)
        entity.last, entity.seen = mention, number
        entity.gender = entity.gender or mention.gender
        entity.person |= mention.person
        self.at[mention.sentence, mention.token] = entity
        if mention.kind == "pronoun":
            entity.pronoun = mention.head
            if mention.head not in self.recent:
                return
        else:
            entity.heads.add(mention.head)
            if mention.name:
                entity.name = entity.name.union(mention.name)
                entity.title = entity.title or mention.title
            for word in _keys(mention):
                _renew(self.by_word[word], entity)
        for pronoun in _pronouns(entity):
            _renew(self.recent[pronoun], entity)

    def _for_pronoun(self, number: int, mention: TreeMention) -> Choices:
        choices = {}
        for entity in islice(reversed(self.recent[mention.head]), _RECENT):
            if fit := _fit(entity, mention):
                last = entity.last
                # "He saw him" is of two people.
                if (last.sentence, last.governor) == (mention.sentence, mention.governor):
                    fit *= 0.05
                choices[entity] = fit * _salience(entity, number, mention) + 1e-9 * fit
        return choices

    def _for_name(self, mention: TreeMention) -> Choices:
        name, choices = frozenset(mention.name), {}
        for word in _keys(mention):
            for rank, entity in enumerate(islice(reversed(self.by_word[word]), _NAMESAKES)):
                nested = entity.name and (name <= entity.name or entity.name <= name)
                short = word == initials(mention.name) or (len(name) == 1 and word not in entity.name)
                if (nested or (short and entity.name)) and not _differ(entity, mention):
                    choices[entity] = (2 if name == entity.name else 1) / (rank + 1)
        return choices

    def _for_noun(self, mention: TreeMention) -> Choices:
        if mention.indefinite:
            return {}
        namesakes = islice(reversed(self.by_word[mention.head]), _NAMESAKES)
        return {
            entity: 1 / (rank + 1)
            for rank, entity in enumerate(namesakes)
            if entity.plural == mention.plural
            and (
                mention.modifiers <= entity.modifiers
                if mention.definite
                else mention.modifiers == entity.modifiers
            )
        }


def initials(name: tuple[str, ...]) -> str:
    return "".join([word[0] for word in name]) if len(name) > 1 else ""


def _keys(mention: TreeMention) -> tuple[str, ...]:
    """The words that a later mention may repeat. "Chicago" is not short for "Chicago Tribune"."""
    if len(mention.name) < 2:
        return mention.name or (mention.head,)
    first = mention.name[0] if mention.person else mention.head
    return first, mention.name[-1], initials(mention.name)


def _renew(entities: dict[Entity, None], entity: Entity) -> None:
    entities.pop(entity, None)
    entities[entity] = None


def _salience(entity: Entity, number: int, mention: TreeMention) -> float:
    sentences = max(mention.sentence - entity.last.sentence, 0)
    return entity.salience * _PER_SENTENCE**sentences * _PER_MENTION ** (number - entity.seen)


def _differ(entity: Entity, mention: TreeMention) -> bool:
    genders = {entity.gender, mention.gender} >= {"Masc", "Fem"}
    return genders or {entity.title, mention.title} == {"mrs", "miss"} or entity.plural != mention.plural


def _pronouns(entity: Entity) -> tuple[str, ...]:
    if entity.plural:
        return ("they",)
    if entity.person:
        return "he", "she"
    if entity.name:
        return THIRD_PERSON
    if entity.last.head.endswith(("er", "or", "ist", "an", "nt")):
        return "he", "she", "it"
    return ("it", "they") if entity.last.head in lexicon.GROUPS else ("it",)


def _fit(entity: Entity, pronoun: TreeMention) -> float:
    """How well a pronoun suits an entity that `_pronouns` once allowed it for."""
    if entity.pronoun == pronoun.head:
        return 1.5
    if pronoun.head == "they":
        return 1 if entity.plural else 0 if entity.person else 0.2
    if entity.gender:
        return 1.5 * (entity.gender == pronoun.gender)
    if pronoun.head == "it":
        return 0 if entity.person else 1
    return 1 if entity.person else 0.4 if entity.name else 0.1
