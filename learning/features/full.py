"""The `full` feature set: the thesis's features, and those that agreement, discourse and the text add."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from verbmotif.learning.features.context import THIRD_PERSON
from verbmotif.learning.features.lexicon import PERSONAL
from verbmotif.learning.features.thesis import thesis_features
from verbmotif.learning.features.traits import port_traits
from verbmotif.learning.pairs import Candidates, Rows, likeness
from verbmotif.loaders.syntax.english import words

Columns = dict[str, Any]

_OF_BOTH = (
    "form head definiteness word_before word_after slot ports_before head_share heads_before heads_after "
    "verbs_since_head verbs_until_head quoted reports length token frame_use impersonal"
)
_OF_SOURCE = "before_verb after_verb last_word complement since_head i_share you_share speakers reflexive"
_FUNCTION_WORDS = words("the a an this that these those of in to and for on with 's , - . is who which")


def full_features(candidates: Candidates, traits: pd.DataFrame | None = None) -> pd.DataFrame:
    """A row a pair. Strings are categories, and all else is a number. -1 stands for "unknown"."""
    pairs = _Pairs(candidates, port_traits(candidates) if traits is None else traits)
    columns = _of_ports(pairs) | _agreement(pairs) | _strings(pairs) | _positions(pairs) | _voices(pairs)
    columns |= _combinations(pairs, columns) | _competition(pairs, columns)
    return pd.concat([thesis_features(candidates), compact(columns)], axis=1)


def join_features(anchors: Candidates, traits: pd.DataFrame) -> pd.DataFrame:
    """Those of the `full` features that hold for two ports at any distance."""
    pairs = _Pairs(anchors, traits)
    columns = _of_ports(pairs) | _agreement(pairs) | _strings(pairs) | _positions(pairs) | _voices(pairs)
    return compact(columns | _combinations(pairs, columns) | {"Distance": anchors.distance})


def compact(columns: Columns) -> pd.DataFrame:
    small = {
        name: column if isinstance(column, pd.Categorical) else np.asarray(column, np.float32)
        for name, column in columns.items()
    }
    return pd.DataFrame(small, copy=False)


class _Pairs:
    """The ports' properties and traits, read for the two ends of each pair."""

    def __init__(self, candidates: Candidates, traits: pd.DataFrame) -> None:
        ports = candidates.ports
        self.source, self.target, self.distance = candidates.source, candidates.target, candidates.distance
        self._categories: dict[str, tuple[pd.Categorical, pd.Categorical]] = {}
        self.ports = ports.assign(
            **traits,
            slot=ports["verb_lemma"] + " " + ports["gramFct"],
            frame_use=traits["form"] + " " + ports["verb_lemma"] + " " + ports["verb_frame"],
            quoted=traits["quote"] > 0,
            length=traits["phrase"].str.count(" "),
            token=ports["tokIdx"].fillna(-1),
        )

    def ends(self, column: str) -> tuple[NDArray[Any], NDArray[Any]]:
        values = self.ports[column].to_numpy(np.float32, na_value=np.nan)
        return values[self.source], values[self.target]

    def categories(self, column: str) -> tuple[pd.Categorical, pd.Categorical]:
        if column not in self._categories:
            values = self.ports[column].astype("category").array
            self._categories[column] = values[self.source], values[self.target]
        return self._categories[column]

    def agree(self, column: str, other: str | None = None) -> NDArray[np.int8]:
        """The `likeness` of the source's `column` with the target's `other`."""
        return likeness(self.ports[column], self.ports[other or column], self.source, self.target)


def _of_ports(pairs: _Pairs) -> Columns:
    columns = {}
    for name in f"{_OF_BOTH} {_OF_SOURCE}".split():
        numeric = pd.api.types.is_numeric_dtype(pairs.ports[name])
        source, target = pairs.ends(name) if numeric else pairs.categories(name)
        title = name.title().replace("_", "")
        columns[f"Src{title}"] = source
        if name in _OF_BOTH.split():
            columns[f"Tar{title}"] = target
    return columns


def _agreement(pairs: _Pairs) -> Columns:
    ports = pairs.ports
    ports["person"] = ports["pronoun"].map({"i": "1", "we": "1", "you": "2"}).fillna("3")
    ports["animate"] = ports["animacy"].map({"person": "yes", "thing": "no", "abstract": "no"}).fillna("")
    columns: Columns = {
        f"Agree{name.title()}": pairs.agree(name) for name in ("number", "person", "gender", "animate")
    }
    columns["Compatible"] = np.min(list(columns.values()), axis=0) >= 0
    follows = np.full(len(pairs.source), -1, np.float32)
    between = np.full(len(pairs.source), -1, np.float32)
    for pronoun in THIRD_PERSON:
        is_it = (ports["pronoun"] == pronoun).to_numpy()
        of_source, of_target = pairs.ends(f"then_{pronoun}")
        follows = np.where(is_it[pairs.source], of_target, np.where(is_it[pairs.target], of_source, follows))
        between = np.where(is_it[pairs.source], np.subtract(*pairs.ends(f"{pronoun}_before")), between)
    return columns | {"PronounFollowsNoun": follows, "PronounsBetween": between}


def _strings(pairs: _Pairs) -> Columns:
    ports = pairs.ports
    bags = [frozenset(phrase.split()) - _FUNCTION_WORDS for phrase in ports["phrase"].tolist()]
    heads = ports["word"].tolist()
    nominal = ((ports["kind"] != "pronoun") & (ports["phrase"] != "")).to_numpy()
    rows = np.flatnonzero(nominal[pairs.source] & nominal[pairs.target])
    overlap = np.full((len(pairs.source), 4), -1, np.float32)
    source, target, sizes = pairs.source[rows], pairs.target[rows], np.array(list(map(len, bags)))
    ends = list(zip(source.tolist(), target.tolist(), strict=True))
    shared = np.array([len(bags[own] & bags[other]) for own, other in ends])
    inside = [(heads[own] in bags[other]) + 2 * (heads[other] in bags[own]) for own, other in ends]
    shares = (shared / np.maximum(sizes[end], 1) for end in (source, target))
    overlap[rows] = np.column_stack([*shares, sizes[source] - shared, inside])
    ports["owner"] = ports["possessor"].map(PERSONAL).fillna("").astype("str")
    return {
        "SameHead": pairs.agree("head") > 0,
        "SamePhrase": pairs.agree("phrase"),
        "SamePossessor": pairs.agree("possessor"),
        "SrcOwnsTar": pairs.agree("pronoun", "owner"),
        **dict(zip(("SrcWordsShared", "TarWordsShared", "NewWords", "HeadInPhrase"), overlap.T, strict=True)),
    }


def _positions(pairs: _Pairs) -> Columns:
    def gap(column: str) -> NDArray[np.float32]:
        source, target = pairs.ends(column)
        return np.asarray(np.nan_to_num(source - target, nan=-1))

    sentences, tokens = gap("verb_sentIdx"), gap("place")
    (source_verb, target_verb), (source_governor, target_governor) = map(
        pairs.ends, ("verb_tokIdx", "verb_governor")
    )
    governs = np.select(
        [sentences != 0, source_governor == target_verb, target_governor == source_verb],
        [0, 3, 4],
        1 + (source_governor == target_governor),
    )
    source_token, target_token = pairs.ends("token")
    inside = (sentences == 0) & (source_token > target_token)
    inside &= source_token <= pairs.ends("phraseStart")[1] + pairs.ends("length")[1]
    since_head = pairs.ends("since_head")[0]
    return {
        "SentenceDistance": sentences,
        "TokenDistance": np.where(
            tokens == 0, np.where(sentences == 0, source_token - target_token, -1), tokens
        ),
        "SameToken": (sentences == 0) & (tokens == 0) & (source_token == target_token) & (source_token >= 0),
        "PortDistance": pairs.source - pairs.target,
        "Government": governs,
        "SrcInsideTar": inside,
        "CapitalsBetween": gap("capitals_before"),
        "ArticlesBetween": gap("articles_before"),
        "HeadBetween": np.where(since_head < 0, -2, np.sign(tokens - since_head)),
    }


def _voices(pairs: _Pairs) -> Columns:
    ports = pairs.ports
    reporter = ports["reporter"].to_numpy()
    ports["reporter_head"] = np.where(reporter >= 0, ports["head"].to_numpy()[reporter], "")
    (source_quote, target_quote), turns, quotes = map(pairs.ends, ("quote", "turn", "quotes_before"))
    quoted = (
        (source_quote > 0) + 2 * (target_quote > 0) + ((source_quote == target_quote) & (source_quote > 0))
    )
    return {
        "SameSpeaker": pairs.agree("verb_speaker"),
        "SameAddressee": pairs.agree("verb_addressee"),
        "SameReferent": pairs.agree("referent"),
        "TurnsBetween": turns[0] - turns[1],
        "Quotation": quoted,
        "QuotesBetween": quotes[0] - quotes[1],
        "SameReporter": pairs.agree("reporter_head"),
        "Reports": (reporter[pairs.source] == pairs.target) + 2 * (reporter[pairs.target] == pairs.source),
    }


def _combinations(pairs: _Pairs, columns: Columns) -> Columns:
    """Conjunctions whose rate of links is a better start for a tree than their parts are."""
    forms, roles = pairs.categories("form"), pairs.categories("gramFct")
    pronouns, same_head = pairs.categories("pronoun"), columns["SameHead"]
    return {
        "Forms": joined_categories(*forms, same_head),
        "FormsInVoices": joined_categories(
            *pronouns, columns["Quotation"], columns["SameSpeaker"], columns["Reports"]
        ),
        "FormsInSyntax": joined_categories(
            pronouns[0], pairs.categories("kind")[1], roles[1], columns["Government"], columns["Compatible"]
        ),
        "Determiners": joined_categories(
            *pairs.categories("definiteness"), *pairs.categories("kind"), same_head
        ),
        "PronounAndHead": joined_categories(pronouns[0], columns["TarHead"]),
        "SlotAndAnimacy": joined_categories(pronouns[0], columns["SrcSlot"], pairs.categories("animacy")[1]),
        "HeadAndPronoun": joined_categories(columns["SrcHead"], pronouns[1]),
        "PronounAndSlot": joined_categories(pronouns[0], columns["TarSlot"]),
    }


def joined_categories(*parts: Any) -> pd.Categorical:
    """One category for each combination of values, named by the values."""
    columns = [pd.Categorical(part) for part in parts]
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * len(column.categories) + column.codes
    codes, keys = pd.factorize(key)
    example = np.empty(len(keys), np.int64)
    example[codes] = np.arange(len(codes))
    values = (np.array(list(map(str, c.categories.tolist())), object)[c.codes[example]] for c in columns)
    # Values that hold the separator can give two combinations one name.
    return pd.Categorical(pd.array(list(map("|".join, zip(*values, strict=True))), "str"))[codes]


def _competition(pairs: _Pairs, columns: Columns) -> Columns:
    """How many other candidates of the source would do as well."""
    ports = pairs.ports
    subject = (ports["gramFct"] == "S").to_numpy()[pairs.target]
    head_ports = pd.Series(ports.index).groupby([ports["doc"], ports["head"]])
    next_of_head = head_ports.shift(-1).to_numpy()[pairs.target]
    found: Columns = {"TarHeadRecurs": next_of_head < pairs.source}
    for name, flags in {
        "SameHead": columns["SameHead"],
        "Compatible": columns["Compatible"],
        "CompatibleSubjects": columns["Compatible"] & subject,
    }.items():
        found[f"Nearer{name}"] = nearer(pairs.source, flags, "cumsum")
        found[f"All{name}"] = np.bincount(pairs.source, flags)[pairs.source]
    return found


def nearer(source: Rows, values: NDArray[Any], how: str) -> NDArray[np.float32]:
    """For each pair, the "cumsum" or "cummax" of the values of its source's nearer candidates."""
    return earlier(source[::-1], values[::-1], how)[::-1]


def earlier(groups: Rows, values: NDArray[Any], how: str) -> NDArray[np.float32]:
    """For each row, the "cumsum" or "cummax" of the values of the earlier rows of its group, or 0."""
    running = pd.Series(values, dtype=np.float64).groupby(groups).transform(how)
    return np.asarray(running.groupby(groups).shift(fill_value=0), np.float32)
