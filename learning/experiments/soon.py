"""Kwak & Aoyama's tree, over all ordered pairs of mentions as in their paper, and over pairs of ports."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from verbmotif.graph.store.corpus import Corpus
from verbmotif.graph.tables import CONTENT
from verbmotif.learning.experiments import plots
from verbmotif.learning.experiments.outcome import Outcome
from verbmotif.learning.experiments.rules import RuleTree
from verbmotif.learning.experiments.study import MissingData, Side, Study
from verbmotif.learning.features.soon import phrase_pair_features, port_phrases
from verbmotif.learning.pairs import Rows
from verbmotif.learning.ranking import Flags, shares
from verbmotif.support.files import atomic_write
from verbmotif.support.progress import progress

_PAIRS_PER_BATCH = 500_000
_ERRORS_OF_EACH_KIND = 50
_SHOWN = ["doc", "document", "sentIdx", "spanStart", "spanEnd", "tok"]


@dataclass(frozen=True, eq=False)
class _Batch:
    phrases: pd.DataFrame
    i: Rows
    j: Rows
    labels: Flags

    def features(self) -> pd.DataFrame:
        return phrase_pair_features(self.phrases, self.i, self.j)


def over_ports(study: Study) -> Outcome:
    return _experiment(
        study, [_port_pairs(study.train)], [_port_pairs(study.test)], "candidate pairs of ports"
    )


def over_mentions(study: Study) -> Outcome:
    train, test = _mentions(study.train_corpus), _mentions(study.test_corpus)
    for side, training in ((train, True), (test, False)):
        side["kept"] = study.trains_on(len(side)) == training if study.by_port else True
    outcome = _experiment(study, _mention_pairs(train), _mention_pairs(test), "all ordered pairs of mentions")
    for side, corpus in ((train, study.train_corpus), (test, study.test_corpus)):
        if without := len(corpus) - side["doc"].nunique():
            outcome.notes.append(f"{without} document(s) of corpus {corpus.name!r} have no mentions.")
    return outcome


def _port_pairs(side: Side) -> _Batch:
    return _Batch(
        port_phrases(side.pairs, side.gold.sem_class), side.pairs.target, side.pairs.source, side.labels
    )


def _mentions(corpus: Corpus) -> pd.DataFrame:
    mentions = corpus.tables({"Mention": CONTENT["Mention"]})["Mention"].to_pandas()
    if mentions.empty:
        raise MissingData(
            f"corpus {corpus.name!r} has no mentions: load it again with --mentions, from a format other than "
            "verb GraphML that has them"
        )
    mentions = mentions.fillna(dict.fromkeys(mentions.select_dtypes(exclude=["number", "bool"]), ""))
    mentions["document"] = mentions["doc"].map(corpus.catalog.set_index("seq")["name"])
    return mentions.sort_values(["document", "idx"], ignore_index=True)


def _mention_pairs(mentions: pd.DataFrame) -> Iterator[_Batch]:
    """Their number grows with the square of a document's length, so they come in batches."""
    for _, phrases in progress(mentions.groupby("document"), task="pairing mentions", unit=" documents"):
        chain, later = phrases["corefChain"].to_numpy(), np.flatnonzero(phrases["kept"])
        step = max(1, _PAIRS_PER_BATCH // len(phrases))
        for start in range(0, len(later), step):
            some = later[start : start + step]
            places, i = np.nonzero(np.arange(len(phrases)) < some[:, None])
            if len(i):
                yield _Batch(phrases, i, some[places], chain[i] == chain[some[places]])


def _experiment(study: Study, train: Iterable[_Batch], test: Iterable[_Batch], unit: str) -> Outcome:
    seen = _tally([_distinct(batch.features(), batch.labels) for batch in train], "training")
    tree = RuleTree(seen.drop(columns=["class", "count"]), seen["class"], seen["count"], study.settings.seed)
    tallies, errors, random = [], [], study.random()
    for batch in test:
        features = batch.features()
        tallies.append(_distinct(features, batch.labels))
        errors.append(_some_errors(batch, features, tree, random))
    unseen = _tally(tallies, "test")

    rules = pd.DataFrame({"rule": range(1, len(tree.rules) + 1), "when": map(str, tree.rules)})
    rules["coreferent"] = [rule.coreferent for rule in tree.rules]
    by_rule = {"train": _by_rule(tree, seen), "test": _by_rule(tree, unseen)}
    for side, counts in by_rule.items():
        rules[f"{side}_pairs"] = counts["pairs"]
        rules[f"{side}_coverage"] = counts["pairs"] / counts["pairs"].sum()
        rules[f"{side}_accuracy"] = 1 - counts["errors"] / counts["pairs"]
    matrices = {side: _confusion(counts, rules["coreferent"]) for side, counts in by_rule.items()}
    always_no = matrices["test"].assign(said_no=matrices["test"].sum(axis=1), said_yes=0)
    scores = pd.DataFrame(
        [
            {"system": "tree", "side": "train", **_scores(matrices["train"])},
            {"system": "tree", "side": "test", **_scores(matrices["test"])},
            {"system": "always no", "side": "test", **_scores(always_no)},
        ]
    )

    def write_outline(folder: Path) -> list[Path]:
        lines = tree.outline(by_rule["train"]["pairs"], by_rule["train"]["errors"])
        with atomic_write(folder / "tree.txt") as partial:
            partial.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return [folder / "tree.txt"]

    figure, panels = plots.figure(f"Twelve features and one tree (CART), over {unit}", 2, height=2.8)
    for axes, name in zip(panels, ("accuracy", "F1"), strict=True):
        plots.bars(axes, list(scores["system"] + ", " + scores["side"]), scores[name.lower()], name)
    tables = {
        "scores": scores,
        "confusion": matrices["test"].reset_index(),
        "rules": rules,
        "errors": _in_sentences(_draw(pd.concat(errors)), study.test_corpus),
    }
    gold = "SEMCL is gold annotation, so these scores are not those of a system that runs on new text."
    classless = (
        "No two phrases share a semantic class, so SEMCL is always 0: load a corpus with entity types."
    )
    return Outcome(tables, figure, [gold if seen["SEMCL"].any() else classless], write_outline)


def _distinct(features: pd.DataFrame, labels: Flags) -> pd.DataFrame:
    """Millions of pairs have a few thousand different rows."""
    rows = features.assign(**{"class": labels})
    return rows.groupby(list(rows), observed=True).size().reset_index(name="count")


def _tally(parts: list[pd.DataFrame], role: str) -> pd.DataFrame:
    if not parts:
        raise MissingData(f"no {role} document has two mentions: load more documents with --mentions")
    rows = pd.concat(parts)
    return rows.groupby(list(rows.drop(columns="count")), observed=True)["count"].sum().reset_index()


def _by_rule(tree: RuleTree, tally: pd.DataFrame) -> pd.DataFrame:
    features = tally.drop(columns=["class", "count"])
    counts = pd.DataFrame(
        {"pairs": tally["count"], "errors": tally["count"] * (tree.predict(features) != tally["class"])}
    )
    return counts.groupby(tree.rule_of(features)).sum().reindex(range(len(tree.rules)), fill_value=0)


def _confusion(counts: pd.DataFrame, coreferent: pd.Series) -> pd.DataFrame:
    no, yes = counts[~coreferent].sum(), counts[coreferent].sum()
    return pd.DataFrame(
        {
            "said_no": [no["pairs"] - no["errors"], no["errors"]],
            "said_yes": [yes["errors"], yes["pairs"] - yes["errors"]],
        },
        index=pd.Index(["not coreferent", "coreferent"], name="truth"),
    )


def _scores(confusion: pd.DataFrame) -> dict[str, float]:
    (rejected, false), (missed, found) = confusion.to_numpy().tolist()
    pairs, errors = rejected + false + missed + found, false + missed
    return {
        "pairs": pairs,
        "errors": errors,
        "error_rate": errors / pairs,
        "accuracy": 1 - errors / pairs,
        **shares(found, found + false, found + missed),
    }


def _some_errors(
    batch: _Batch, features: pd.DataFrame, tree: RuleTree, random: np.random.Generator
) -> pd.DataFrame:
    wrong = np.flatnonzero(tree.predict(features) != batch.labels)
    errors = {
        "error": np.where(batch.labels[wrong], "missed", "false link"),
        "rule": tree.rule_of(features)[wrong] + 1,
        "lot": random.random(len(wrong)),
    }
    drawn = _draw(pd.DataFrame(errors, index=wrong))
    ends = (
        batch.phrases[_SHOWN].take(rows[drawn.index]).set_axis(drawn.index).add_prefix(prefix)
        for prefix, rows in (("i_", batch.i), ("j_", batch.j))
    )
    return pd.concat([drawn, *ends], axis=1)


def _draw(errors: pd.DataFrame) -> pd.DataFrame:
    """The lowest lots of the batches' lowest lots are a uniform sample of all errors."""
    return errors.sort_values(["error", "lot"]).groupby("error").head(_ERRORS_OF_EACH_KIND)


def _in_sentences(errors: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    found = corpus.numbered(errors["i_doc"]).tables({"Sentence": ["tokens"]})["Sentence"].drop_null()
    sentences = defaultdict(list, found.to_pandas().groupby("doc")["tokens"].agg(list).items())

    def marked(doc: int, _: str, sentence: float, start: float, end: float, head: str) -> str:
        """The phrase in brackets within its sentence, or its head alone where the document has no text."""
        known = not pd.isna([sentence, start, end]).any() and sentence < len(sentences[doc])
        tokens = sentences[doc][int(sentence)].split(" ") if known else []
        if not known or head not in tokens[int(start) : int(end)]:
            return f"[[{head}]]"
        phrase = " ".join(tokens[int(start) : int(end)])
        return " ".join([*tokens[: int(start)], f"[[{phrase}]]", *tokens[int(end) :]])

    shown = errors[["error", "rule"]].assign(document=errors["i_document"].array)
    for name, prefix in (("earlier", "i_"), ("later", "j_")):
        shown[name] = [marked(*row) for row in errors[[prefix + c for c in _SHOWN]].itertuples(index=False)]
    return shown
