"""What each mention is like, whatever it is paired with."""

from collections import Counter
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


def mention_traits(story: Story) -> dict[str, Any]:
    text, mentions = story.text, story.mentions
    described = {mention.describes: mention for mention in mentions}
    rows, seen = [], Counter[int]()
    brackets = np.cumsum([(word == "(") - (word == ")") for word in text.words]).tolist()
    for mention in mentions:
        place, number, bearer = mention.place, mention.number, story.bearer.get(mention.number)
        sentence, head = text.sentence[place], text.head[place]
        verb, depth, above = -1, 0, head
        while above >= 0 and depth < 12:
            if verb < 0 and (text.upos[above] == "VERB" or text.child(above, *SUBJECTS) >= 0):
                verb = above
            above, depth = text.head[above], depth + 1
        outer = text.head[verb] if verb >= 0 else -1
        while outer >= 0 and story.subject(outer) < 0:
            outer = text.head[outer]
        is_noun = mention.kind == "noun"
        other = mentions[mention.describes] if mention.describes >= 0 else described.get(number)
        noun_class = is_noun * (
            1
            + (mention.head in words.ANIMALS)
            + 2 * (mention.head in words.PERSON_NOUNS)
            + (mention.head in words.KIN)
        )
        gender = (bearer.gender if bearer else mention.gender) or (other.gender if other else "")
        bag = frozenset(text.words[phrase_start(text, mention) : mention.place]) if is_noun else frozenset()
        previous = mentions[number - 1]
        # A name in apposition stands where its noun does.
        role = (
            mentions[mention.describes].place
            if text.relation[place] == "appos" and mention.describes >= 0
            else place
        )
        form = (
            f"{mention.kind} {mention.determiner}"
            if is_noun or bearer
            else _pronoun_form(mention, text.pos[place])
        )
        rows.append(
            (
                place,
                sentence,
                text.paragraph[place],
                form + " called" * mention.vocative,
                text.relation[role],
                text.relation[role] in SUBJECTS,
                text.relation[verb] if verb >= 0 else "",
                story.at.get(story.subject(verb), -1) if verb >= 0 else -1,
                story.at.get(story.subject(outer), -1) if outer >= 0 else -1,
                text.word(head),
                f"{text.word(head)} {text.relation[place]}",
                text.word(text.child(role, "case")),
                mention.head,
                "" if bearer else mention.head,
                text.ner[place],
                story.turn[number],
                number in story.tags,
                depth,
                not number or text.sentence[previous.place] != sentence,
                not number or text.paragraph[previous.place] != text.paragraph[place],
                GENDER_SIGNS[gender],
                GENDER_SIGNS[bearer.hint] if bearer else 0,
                bearer.personhood if bearer else 2 if not is_noun else 1 if noun_class > 2 else -0.5,
                bearer.first if bearer else -1,
                len(bearer.mentions) if bearer else -1,
                seen[bearer.first] if bearer else -1,
                len(mention.name),
                bool(mention.title),
                (mention.describes >= 0)
                + 2 * (number in described)
                + 4 * (text.child(place, "acl:relcl", "acl") >= 0),
                brackets[place] > brackets[text.first[sentence] - 1] * (sentence > 0),
                bag - {"the"},
                len(bag),
                noun_class,
                WEIGHTS.get(text.relation[role], OTHER_WEIGHT),
                _context(text.word(mention.start - 1), text.upos[mention.start - 1]),
                _context(text.word(mention.stop), text.upos[min(mention.stop, len(text) - 1)]),
                text.relation[role] in SUBJECTS and text.head[role] >= 0 > text.head[text.head[role]],
                (text.relation[place] == "conj") + 2 * (text.child(place, "conj") >= 0),
                place - text.first[sentence],
            )
        )
        seen[bearer.first if bearer else -1] += 1
    names = (
        "place sentence paragraph form relation subject clause clause_subject outer_subject governor slot case head "
        "word ner turn tag depth first_in_sentence opens_paragraph gender hint personhood bearer names names_before "
        "name_length titled described parenthetic bag modifiers noun_class weight before after is_main "
        "joined words_before"
    )
    traits: dict[str, Any] = {}
    for name, column in zip(names.split(), zip(*rows, strict=True), strict=True):
        is_text = isinstance(column[0], str)
        traits[name] = column if name == "bag" else pd.Categorical(column) if is_text else np.array(column)
    starts = np.array([turn.start for turn in story.turns], np.int64)
    spoken = np.zeros(len(text), bool)
    for quotation in story.quotations:
        spoken[quotation.start : quotation.stop] = True
    return traits | {
        **_of_bearers(story, traits),
        "governors": np.array([*text.head, -1]),
        "number_in_sentence": np.arange(len(mentions))
        - np.searchsorted(traits["sentence"], traits["sentence"]),
        "subjects_before": pd.Series(traits["subject"]).groupby(traits["sentence"]).cumsum().to_numpy(),
        "own_gender": np.abs(traits["gender"]),
        "quoted": traits["turn"] >= 0,
        "turns_before": np.searchsorted(starts, traits["place"]),
        "told": np.cumsum(~spoken)[traits["place"]],
    }


def _of_bearers(story: Story, traits: dict[str, Any]) -> Columns:
    """For each name, what all of its bearer's are like."""
    found = np.full((len(story.mentions), 7), -1.0)
    for bearer in story.bearers:
        own, first = [mention.number for mention in bearer.mentions], bearer.mentions[0]
        found[own] = (
            sum(story.text.ner[mention.stop - 1] == "PERSON" for mention in bearer.mentions) / len(own),
            sum(bool(mention.determiner) for mention in bearer.mentions) / len(own),
            traits["subject"][own].sum(),
            traits["weight"][own].mean(),
            len(first.name),
            sum(map(is_rare, first.name)) / len(first.name),
            len(own) / len(story.bearer),
        )
    return dict(zip(OF_BEARERS, found.T, strict=True))


def _context(word: str, upos: str) -> str:
    return upos if upos in ("NOUN", "PROPN", "NUM", "ADJ", "PRON") else word


def _pronoun_form(mention: Mention, tag: str) -> str:
    """He and she are alike to the ranker, so that it serves both as well."""
    if mention.head.endswith("self"):
        return "himself"
    return "his" if tag == "PRP$" else "he" if mention.head in ("he", "she") else "him"
