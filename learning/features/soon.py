"""The twelve pair features of Kwak & Aoyama (2008), after Soon, Ng & Lim (2001), under their short names.

i is the earlier phrase and j the later one.

    DIS    sentences between them, or -1 if unknown     NUM    same number
    IPRO   i is a pronoun                               SEMCL  same semantic class, which is gold annotation
    JPRO   j is a pronoun                               GEN    gender: M matches, N does not, U unknown
    STRM   same words, whatever their case              PROP   both hold a name
    DEF    both open with "the"                         APP    j is in apposition to i
    DEM    j opens with a demonstrative, "a" or "an"    ALI    "Mr. Brown" and "Tom Brown", or an acronym

Number and apposition come from the tags and the tree, where the paper guesses them from endings and commas.
An appositive is never a verb's argument, so APP is 0 for ports.
"""

import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.learning.pairs import Candidates, Rows, likeness
from verbmotif.loaders.syntax.english import agreement, words

_DEMONSTRATIVES = words("this that these those a an")
_TITLES = words("mr mrs ms miss dr")
_MALE = words(
    "mr sir lord king prince man boy father dad son brother uncle nephew husband grandfather gentleman guy "
    "actor chairman spokesman adam andrew anthony ben bill bob brian charles chris daniel david edward eric "
    "frank george harry henry jack james jim joe john joseph kevin mark matthew michael mike paul peter "
    "richard robert sam scott stephen steve steven thomas tom william"
)
_FEMALE = words(
    "mrs ms miss lady queen princess woman girl mother mom daughter sister aunt niece wife grandmother actress "
    "chairwoman spokeswoman alice amanda amy ann anna anne barbara betty carol catherine elizabeth emily emma "
    "helen jane jennifer jessica julia karen kate laura linda lisa margaret maria mary michelle nancy patricia "
    "rachel rebecca ruth sandra sarah susan"
)
_ACRONYM = re.compile(r"(?:[A-Z]\.?){2,}")
# In "Adam, 56, a teacher", the appositive starts this many tokens after the name.
_APPOSITION_GAP = 3


class _Phrase(NamedTuple):
    text: str
    pronoun: bool
    definite: bool
    demonstrative: bool
    number: str
    gender: str
    proper: bool
    titled: bool
    surname: str
    acronym: str
    initials: str


def soon_features(candidates: Candidates, sem_class: pd.Series) -> pd.DataFrame:
    """A row for each pair of ports. `sem_class` is `Gold.sem_class`."""
    return phrase_pair_features(port_phrases(candidates, sem_class), candidates.target, candidates.source)


def port_phrases(candidates: Candidates, sem_class: pd.Series) -> pd.DataFrame:
    """The ports, with the properties that mentions have."""
    ports = candidates.ports
    start = ports["phraseStart"].fillna(ports["tokIdx"])
    end = start + ports["phrase"].str.count(" ") + 1
    return ports.assign(sentIdx=ports["verb_sentIdx"], semClass=sem_class, spanStart=start, spanEnd=end)


def phrase_pair_features(phrases: pd.DataFrame, i: Rows, j: Rows) -> pd.DataFrame:
    """A row for each pair of rows of `phrases`, which has the properties of `(:Mention)` nodes."""
    given = phrases[["phrase", "tok", "lemma", "pos", "number", "gender"]].itertuples(index=False)
    described = pd.DataFrame([_describe(*row) for row in given], columns=list(_Phrase._fields))

    def flag(name: str) -> NDArray[np.bool_]:
        return np.asarray(described[name], bool)

    def match(of_i: pd.Series, of_j: pd.Series) -> NDArray[np.bool_]:
        return likeness(of_i, of_j, i, j) > 0

    def same(name: str) -> NDArray[np.bool_]:
        return match(described[name], described[name])

    sentence, head, start, end = (
        phrases[name].to_numpy(float, na_value=np.nan)
        for name in ("sentIdx", "tokIdx", "spanStart", "spanEnd")
    )
    distance = np.nan_to_num(np.abs(sentence[j] - sentence[i]), nan=-1).astype("int64")
    appositive = (phrases["stanfLabel"] == "appos").to_numpy(bool)
    gendered = (described["gender"] != "").to_numpy(bool)
    gender = np.where(gendered[i] & gendered[j], np.where(same("gender"), 0, 1), 2)
    same_text = same("text")
    features = pd.DataFrame(
        {
            "DIS": distance,
            "IPRO": flag("pronoun")[i],
            "JPRO": flag("pronoun")[j],
            "STRM": same_text,
            "DEF": flag("definite")[i] & flag("definite")[j],
            "DEM": flag("demonstrative")[j],
            "NUM": same("number"),
            "SEMCL": match(phrases["semClass"], phrases["semClass"]),
            "GEN": pd.Categorical.from_codes(gender, ["M", "N", "U"]),
            "PROP": flag("proper")[i] & flag("proper")[j],
            "APP": appositive[j]
            & (distance == 0)
            & (head[i] < start[j])
            & (start[j] - end[i] <= _APPOSITION_GAP),
            "ALI": ((flag("titled")[i] | flag("titled")[j]) & same("surname") & ~same_text)
            | match(described["acronym"], described["initials"])
            | match(described["initials"], described["acronym"]),
        }
    )
    return features.astype(dict.fromkeys(features.select_dtypes("bool"), "int8"))


def _describe(phrase: str, tok: str, lemma: str, pos: str, number: str, gender: str) -> _Phrase:
    # GraphML from elsewhere has heads and tags, but no phrases, number or gender.
    head = tok or lemma
    tokens = (phrase or head).split() or [""]
    tagged_number, _, tagged_gender = agreement(head, pos)
    opening = tokens[0].lower()
    bare = tokens[1:] if opening == "the" else tokens
    name = [token.lower().rstrip(".") for token in takewhile(lambda token: token[:1].isupper(), bare)]
    capitals = [token[0] for token in bare if token[:1].isupper()]
    is_name = pos.startswith("NNP")
    clues = {(lemma or head).lower(), *(name[:1] if is_name else ())}
    listed_gender = "Masc" if clues & _MALE else "Fem" if clues & _FEMALE else ""
    return _Phrase(
        text=" ".join(tokens).casefold(),
        pronoun=pos in ("PRP", "PRP$"),
        definite=opening == "the",
        demonstrative=opening in _DEMONSTRATIVES,
        number=number or tagged_number,
        gender=gender or tagged_gender or listed_gender,
        # Any word may open a sentence with a capital, so the first one needs its tag.
        proper=is_name or any(token[0].isupper() and token != "I" for token in tokens[1:]),
        titled=len(name) > 1 and name[0] in _TITLES,
        surname=name[-1] if name and is_name else "",
        acronym=bare[0].replace(".", "") if len(bare) == 1 and _ACRONYM.fullmatch(bare[0]) else "",
        initials="".join(capitals) if len(capitals) > 1 else "",
    )
