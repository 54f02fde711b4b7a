"""The features of two mentions: what each is like, and how they stand to each other."""

import numpy as np

from verbmotif.learning.features.full import Columns, joined_categories, nearer
from verbmotif.learning.pairs import Rows
from verbmotif.learning.people.pairs import MentionPairs
from verbmotif.learning.people.traits import OF_BEARERS

_OF_BOTH = (
    "form relation clause quoted tag depth own_gender hint personhood names names_before "
    "described parenthetic modifiers noun_class case opens_paragraph name_length titled slot before after is_main "
    "joined number_in_sentence words_before subjects_before"
)


def pair_features(pairs: MentionPairs) -> Columns:
    traits, source, target = pairs.traits, pairs.source, pairs.target
    columns: Columns = {}
    for name in _OF_BOTH.split():
        title = name.title().replace("_", "")
        columns[f"Src{title}"], columns[f"Tar{title}"] = traits[name][source], traits[name][target]
    columns |= _positions(pairs) | _syntax(pairs) | _words(pairs)
    both = {name: (columns[f"Src{name}"], columns[f"Tar{name}"]) for name in ("Form", "Relation", "Clause")}
    near = np.clip(columns["Sentences"], -1, 2)
    return columns | {
        "TarWord": traits["word"][target],
        "SrcWord": traits["word"][source],
        **{f"Tar{name}": traits[name][target] for name in OF_BEARERS},
        "TarNer": traits["ner"][target],
        "Forms": joined_categories(*both["Form"], columns["Voices"]),
        "Relations": joined_categories(*both["Relation"], near),
        "Clauses": joined_categories(both["Relation"][0], *both["Clause"], columns["TarSubject"], near),
        "Paths": joined_categories(*both["Relation"], columns["Commands"], columns["CommandsBack"]),
    }


def _positions(pairs: MentionPairs) -> Columns:
    traits, source, target = pairs.traits, pairs.source, pairs.target

    def gap(name: str) -> Rows:
        return np.asarray(traits[name][source] - traits[name][target])

    turns = traits["turn"][source], traits["turn"][target]
    gender = np.where(traits["gender"] != 0, traits["gender"], traits["hint"])
    subject, person = traits["subject"][target], traits["personhood"][target] > 0
    agrees = gender[source] * gender[target]
    fits = person & (agrees >= 0) & (target < source)
    return {
        "Tokens": gap("place"),
        "Sentences": gap("sentence"),
        "Paragraphs": gap("paragraph") if pairs.story.text.has_paragraphs else np.full(len(source), -1),
        "Mentions": source - target,
        "Narration": gap("told"),
        "Voices": (turns[0] >= 0) + 2 * (turns[1] >= 0) + ((turns[0] == turns[1]) & (turns[0] >= 0)),
        "Turns": gap("turns_before"),
        "Agrees": agrees,
        "TarSubject": subject,
        "NearerFits": nearer(source, fits, "cumsum"),
        "NearerSubjects": nearer(source, fits & subject, "cumsum"),
        "NearerNames": nearer(source, fits & (traits["bearer"][target] >= 0), "cumsum"),
        "NearerAgreeing": nearer(source, agrees > 0, "cumsum"),
        "NearerInVoice": nearer(source, fits & ((turns[0] >= 0) == (turns[1] >= 0)), "cumsum"),
        "NameShare": traits["named"][source],
        "Opening": np.minimum(traits["sentence"][target], 8),
        "AllFits": np.bincount(source, fits)[source],
    }


def _syntax(pairs: MentionPairs) -> Columns:
    traits, source, target = pairs.traits, pairs.source, pairs.target
    head, place = traits["governors"], traits["place"]

    def steps(lower: Rows, upper: Rows) -> Rows:
        """How far above the one mention the other's governor is, or -1."""
        found, above, goal = np.full(len(lower), -1), place[lower], head[place[upper]]
        for step in range(7):
            found[(found < 0) & (above == goal) & (goal >= 0)] = step
            above = head[above]
        return found

    # The nearest names of the target's bearer on either side of the source.
    named, bearer = np.flatnonzero(traits["bearer"] >= 0), traits["bearer"][target]
    keys = np.concatenate([[-1], np.sort(traits["bearer"][named] << 32 | named), [-1]])
    following = np.searchsorted(keys[:-1], np.maximum(bearer, 0) << 32 | source, "right")
    around: Columns = {}
    for side, key in ("Next", keys[following]), ("Last", keys[following - 1]):
        known = (key >> 32 == bearer) & (bearer >= 0)
        other = np.where(known, key & 0xFFFFFFFF, 0)
        around[f"{side}NameTokens"] = np.where(known, np.abs(place[other] - place[source]), -1)
        around[f"{side}NameSentences"] = np.where(
            known, np.abs(traits["sentence"][other] - traits["sentence"][source]), -1
        )
        around[f"{side}NameBelow"] = np.where(known, steps(other, source), -2)
        around[f"{side}NameWeight"] = np.where(known, traits["weight"][other], -1)
    return around | {
        "Commands": steps(source, target),
        "CommandsBack": steps(target, source),
        "OwnSubject": traits["clause_subject"][source] == target,
        "OuterSubject": traits["outer_subject"][source] == target,
        "SameSubject": (traits["clause_subject"][source] == traits["clause_subject"][target])
        & (traits["clause_subject"][source] >= 0),
        "SameRelation": traits["relation"].codes[source] == traits["relation"].codes[target],
        "SameGovernor": traits["governor"].codes[source] == traits["governor"].codes[target],
    }


def _words(pairs: MentionPairs) -> Columns:
    traits, source, target = pairs.traits, pairs.source, pairs.target
    same = traits["head"].codes[source] == traits["head"].codes[target]
    bags, new = traits["bag"], np.full((len(source), 2), -1)
    for row in np.flatnonzero(same & (traits["noun_class"][source] > 0)).tolist():
        own, other = bags[source[row]], bags[target[row]]
        new[row] = len(own - other), len(own & other)
    return {
        "SameHead": same,
        "NearerSameHead": nearer(source, same, "cumsum"),
        "NewModifiers": new[:, 0],
        "SharedModifiers": new[:, 1],
    }
