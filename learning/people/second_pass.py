"""Features from a first decision: what is known of the whole person that a candidate was given to."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from verbmotif.learning.features.full import Columns
from verbmotif.learning.pairs import Rows
from verbmotif.learning.people import words
from verbmotif.learning.people.deciding import Decision
from verbmotif.learning.people.pairs import MentionPairs
from verbmotif.learning.people.traits import GENDER_SIGNS
from verbmotif.learning.ranking import Scores


def person_features(pairs: MentionPairs, scores: Scores, decision: Decision) -> Columns:
    person = np.array(decision.persons.roots())
    return (
        _rivals(pairs, scores, person)
        | _of_person(pairs, decision, person)
        | _voices(pairs, decision, person)
    )


def _rivals(pairs: MentionPairs, scores: Scores, person: Rows) -> Columns:
    source, target = pairs.source, pairs.target
    of_person = pd.Series(scores).groupby(source << 32 | person[target])
    most, best = (
        of_person.transform("max").to_numpy(),
        pd.Series(scores).groupby(source).transform("max").to_numpy(),
    )
    second = pd.Series(np.where(most < best, most, 0)).groupby(source).transform("max").to_numpy()
    linked = np.zeros(len(person))
    np.maximum.at(linked, source, scores)
    return {
        "First": scores,
        "PersonMost": most,
        "PersonSum": of_person.transform("sum").to_numpy(),
        "PersonMean": of_person.transform("mean").to_numpy(),
        "PersonMargin": most - np.where(most < best, best, second),
        "PersonShare": of_person.transform("sum").to_numpy() / (np.bincount(source, scores)[source] + 1e-6),
        "Margin": scores - best,
        "TarLinked": linked[target],
    }


def _of_person(pairs: MentionPairs, decision: Decision, person: Rows) -> Columns:
    traits, source, own = pairs.traits, pairs.source, person[pairs.target]
    size, numbers = len(person), np.arange(len(person))
    is_third = np.array([mention.kind not in ("i", "you") for mention in decision.story.mentions])
    keys = np.sort((person << 32 | numbers)[is_third])
    weights = np.append(0, np.cumsum(traits["weight"][keys & 0xFFFFFFFF]))

    def before(mention: Rows) -> Rows:
        return np.asarray(np.searchsorted(keys, own << 32 | np.maximum(mention, 0)))

    latest = keys[before(source) - 1]
    known = (latest >> 32 == own) & (before(source) > 0)
    latest = latest & 0xFFFFFFFF
    itself = person[source] == own
    gender = np.array([GENDER_SIGNS[decision.persons.gender(number)] for number in range(size)])
    votes = np.bincount(person, traits["gender"], size)[own] - itself * traits["gender"][source]
    head = traits["head"].codes.astype(np.int64)
    heads = pd.Series(person << 32 | head).value_counts().reindex(own << 32 | head[source], fill_value=0)
    stranger = np.full(size, -1)
    for one, other in decision.story.strangers:
        stranger[one], stranger[other] = person[other], person[one]
    return {
        "PersonSize": np.bincount(person)[own] - itself,
        "PersonNamed": np.bincount(person, traits["bearer"] >= 0, size)[own] > 0,
        "PersonAgrees": gender[own] * traits["gender"][source],
        "PersonVotes": votes * traits["gender"][source],
        "PersonHeads": heads.to_numpy() - itself,
        "TarIsLatest": known & (latest == pairs.target),
        "SinceLatest": np.where(known, source - latest, -1),
        "LatestSentences": np.where(known, traits["sentence"][source] - traits["sentence"][latest], -1),
        "LatestWeight": np.where(known, traits["weight"][latest], -1),
        **{f"Salience{n}": weights[before(source)] - weights[before(source - n)] for n in (4, 12, 50)},
        **_kin(pairs, decision, person),
        "IsStranger": stranger[source] == own,
        "TarSpeaks": np.bincount(person, traits["tag"], size)[own] - itself * traits["tag"][source],
    }


def _kin(pairs: MentionPairs, decision: Decision, person: Rows) -> Columns:
    """For "her mother": whether the candidate is called that person's mother elsewhere, and has the same surname."""
    story, found = decision.story, np.full((len(pairs), 2), -1)
    owners = {
        m.number: person[owner] for m in story.mentions if m.kind == "noun" and (owner := story.owner(m)) >= 0
    }
    called: dict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    surnames: dict[int, set[str]] = defaultdict(set)
    for mention in story.mentions:
        if mention.number in owners:
            called[person[mention.number], mention.head][owners[mention.number]] += 1
        elif mention.name and (mention.title or mention.name[1:]):
            surnames[person[mention.number]].add(mention.name[-1])
    for row in np.flatnonzero(np.isin(pairs.source, list(owners))).tolist():
        mention, own = story.mentions[pairs.source[row]], person[pairs.target[row]]
        owner, others = owners[mention.number], called.get((own, mention.head), Counter())
        itself = person[mention.number] == own
        found[row, 0] = 2 if others[owner] > itself else int(others.total() == itself)
        if mention.head in words.KIN and surnames[own] and surnames[owner]:
            found[row, 1] = bool(surnames[own] & surnames[owner])
    return {"SameOwner": found[:, 0], "SameSurname": found[:, 1]}


def _voices(pairs: MentionPairs, decision: Decision, person: Rows) -> Columns:
    """Whether the candidate takes part in the turn that the source is in, and in the turns around it."""
    traits, own = pairs.traits, person[pairs.target]
    speaker, addressee = np.full((2, len(decision.story.turns) + 3), -1)
    for number, voice in decision.voices.items():
        speaker[number] = person[voice.speaker] if voice.speaker >= 0 else -1
        addressee[number] = person[voice.addressee] if voice.addressee >= 0 else -1
    turn, previous = traits["turn"][pairs.source], traits["turns_before"][pairs.source] - 1
    return {
        "IsSpeaker": speaker[turn] == own,
        "IsAddressee": addressee[turn] == own,
        "SpokeLast": speaker[previous] == own,
        "ListenedLast": addressee[previous] == own,
        "SpokeBefore": speaker[previous - 1] == own,
        "SpeaksNext": speaker[previous + 1] == own,
    }
