"""What each mention is like, whatever it is paired with."""

from typing import Any

import numpy as np
import pandas as pd

from verbmotif.graph.names import FEMALE, MALE
from verbmotif.learning.features.full import Columns
from verbmotif.learning.features.tracking import OTHER_WEIGHT, WEIGHTS
from verbmotif.learning.people import words
from verbmotif.learning.people.capitals import is_rare
from verbmotif.learning.people.mentions import SUBJECTS, Mention, phrase_start
from verbmotif.learning.people.story import Story

GENDER_SIGNS = {"": 0, MALE: 1, FEMALE: -1}
OF_BEARERS = "Typed", "Determined", "Subjects", "MeanWeight", "FirstLength", "Rare", "NameShare"
_DEEPEST = 12


def mention_traits(story: Story) -> Columns:
    """A column for each trait. Words are categories, and -1 stands for "none"."""
    described = {mention.describes: mention for mention in story.mentions}
    rows = [
        _of_words(story, one, described.get(one.number)) | _of_syntax(story, one) for one in story.mentions
    ]
    traits: Columns = {}
    for name, column in zip(rows[0], zip(*(row.values() for row in rows), strict=True), strict=True):
        traits[name] = (
            column
            if name == "bag"
            else _categories(column)
            if isinstance(column[0], str)
            else np.array(column)
        )
    traits |= _of_places(story, traits)
    return traits | _of_bearers(story, traits) | {"own_gender": np.abs(traits["gender"])}


def _categories(column: tuple[str, ...]) -> pd.Categorical:
    codes: dict[str, int] = {}
    numbers = [codes.setdefault(word, len(codes)) for word in column]
    return pd.Categorical.from_codes(numbers, pd.Index(list(codes), "str"), validate=False)


def _of_words(story: Story, mention: Mention, described: Mention | None) -> dict[str, Any]:
    text, bearer, head = story.text, story.bearer.get(mention.number), mention.head
    is_noun = mention.kind == "noun"
    other = story.mentions[mention.describes] if mention.describes >= 0 else described
    noun_class = is_noun * (
        1 + (head in words.ANIMALS) + 2 * (head in words.PERSON_NOUNS) + (head in words.KIN)
    )
    bag = frozenset(text.words[phrase_start(text, mention) : mention.place] if is_noun else ())
    has_clause = text.child(mention.place, "acl:relcl", "acl") >= 0
    return {
        "place": mention.place,
        "form": _form(mention, text.pos[mention.place]),
        "head": words.SHORT_TITLES.get(mention.title, mention.title) or head,
        "word": "" if bearer else head,
        "ner": text.ner[mention.place],
        "gender": GENDER_SIGNS[
            (bearer.gender if bearer else mention.gender) or (other.gender if other else "")
        ],
        "noun_class": noun_class,
        "personhood": bearer.personhood
        if bearer
        else 2.0
        if not is_noun
        else 1.0
        if noun_class > 2
        else -0.5,
        "bearer": bearer.first if bearer else -1,
        "hint": GENDER_SIGNS[bearer.hint] if bearer else 0,
        "name_length": len(mention.name),
        "titled": bool(mention.title),
        "described": (mention.describes >= 0) + 2 * bool(described) + 4 * has_clause,
        "bag": bag - {"the"},
        "modifiers": len(bag),
        "before": _context(story, mention.start - 1),
        "after": _context(story, mention.stop),
    }


def _of_syntax(story: Story, mention: Mention) -> dict[str, Any]:
    text, place = story.text, mention.place
    verb, depth, above = -1, 0, text.head[place]
    while above >= 0 and depth < _DEEPEST:
        if verb < 0 and (text.upos[above] == "VERB" or text.child(above, *SUBJECTS) >= 0):
            verb = above
        above, depth = text.head[above], depth + 1
    outer = text.head[verb] if verb >= 0 else -1
    for _ in range(_DEEPEST):
        if outer < 0 or story.subject(outer) >= 0:
            break
        outer = text.head[outer]
    # A name in apposition stands where its noun does.
    stands = (
        story.mentions[mention.describes].place
        if text.relation[place] == "appos" and mention.describes >= 0
        else place
    )
    relation, governor = text.relation[stands], text.word(text.head[place])
    return {
        "relation": relation,
        "subject": relation in SUBJECTS,
        "is_main": relation in SUBJECTS and text.head[stands] >= 0 > text.head[text.head[stands]],
        "weight": WEIGHTS.get(relation, OTHER_WEIGHT),
        "case": text.word(text.child(stands, "case")),
        "governor": governor,
        "slot": f"{governor} {text.relation[place]}",
        "depth": depth,
        "joined": (text.relation[place] == "conj") + 2 * (text.child(place, "conj") >= 0),
        "clause": text.relation[verb] if verb >= 0 else "",
        "clause_subject": story.at.get(story.subject(verb), -1) if verb >= 0 else -1,
        "outer_subject": story.at.get(story.subject(outer), -1) if outer >= 0 else -1,
    }


def _of_places(story: Story, traits: Columns) -> Columns:
    text, place, numbers = story.text, traits["place"], np.arange(len(story.mentions))
    sentence, paragraph = np.array(text.sentence)[place], np.array(text.paragraph)[place]
    start, opening = np.array(text.first)[sentence], np.searchsorted(sentence, sentence)
    brackets = np.cumsum([0, *((word == "(") - (word == ")") for word in text.words)])
    subjects, spoken = np.cumsum([0, *traits["subject"]]), np.zeros(len(text), bool)
    for quotation in story.quotations:
        spoken[quotation.start : quotation.stop] = True
    return {
        "sentence": sentence,
        "paragraph": paragraph,
        "words_before": place - start,
        "number_in_sentence": numbers - opening,
        "subjects_before": subjects[numbers + 1] - subjects[opening],
        "opens_paragraph": np.diff(paragraph, prepend=-1) > 0,
        "parenthetic": brackets[place] > brackets[start],
        "turn": np.array(story.turn),
        "quoted": np.array(story.turn) >= 0,
        "tag": np.isin(numbers, list(story.tags)),
        "turns_before": np.searchsorted([turn.start for turn in story.turns], place),
        "told": np.cumsum(~spoken)[place],
        # For each token, and then for the root's.
        "governors": np.array([*text.head, -1]),
    }


def _of_bearers(story: Story, traits: Columns) -> Columns:
    """For each name, what all of its bearer's are like."""
    found, counts = (
        np.full((len(story.mentions), len(OF_BEARERS)), -1.0),
        np.full((2, len(story.mentions)), -1),
    )
    for bearer in story.bearers:
        own, first = [mention.number for mention in bearer.mentions], bearer.mentions[0]
        counts[0, own], counts[1, own] = len(own), range(len(own))
        found[own] = (
            sum(story.text.ner[mention.stop - 1] == "PERSON" for mention in bearer.mentions) / len(own),
            sum(bool(mention.determiner) for mention in bearer.mentions) / len(own),
            traits["subject"][own].sum(),
            traits["weight"][own].sum() / len(own),
            len(first.name),
            sum(map(is_rare, first.name)) / len(first.name),
            len(own) / len(story.bearer),
        )
    share = np.full(len(found), len(story.bearer) / len(found))
    return dict(zip(OF_BEARERS, found.T, strict=True)) | {
        "names": counts[0],
        "names_before": counts[1],
        "named": share,
    }


def _context(story: Story, place: int) -> str:
    word = story.text.word(place)
    return (
        story.text.upos[place]
        if word and story.text.upos[place] in ("NOUN", "PROPN", "NUM", "ADJ", "PRON")
        else word
    )


def _form(mention: Mention, tag: str) -> str:
    """He and she are alike to the ranker, so that it serves both as well."""
    if mention.kind in ("name", "noun"):
        return f"{mention.kind} {mention.determiner}" + " called" * mention.vocative
    if mention.head.endswith("self"):
        return "himself"
    return "his" if tag == "PRP$" else "he" if mention.head in ("he", "she") else "him"
