"""Which two chains may be of one entity, however far apart, and the features of such a pair.

A chain is compared with a few earlier ones for each thing that it has, such as a name or a speaker, so that the number
of pairs grows with the length of a document and not with its square.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from verbmotif.learning.features.evidence import Evidence
from verbmotif.learning.features.full import Columns, join_features
from verbmotif.learning.features.tracking import initials
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.learning.ranking import Flags, Scores

# How many earlier chains with the same key are candidates.
_REACH = {"head": 3, "name": 3, "voice": 2, "tracked": 2, "gender": 3}
_DOUBTFUL = 0.08


@dataclass(frozen=True, eq=False)
class ChainPairs:
    candidates: Candidates
    traits: pd.DataFrame
    evidence: Evidence
    chain: Rows  # for each port, the first of its chain within the window
    corefer: Scores  # the first pass's score of each candidate pair
    scores: Scores  # the second's
    is_person: Flags  # for each port. Two persons are never joined here

    @cached_property
    def anchors(self) -> Candidates:
        """For each pair of chains, the two nearest ports that make it one."""
        candidates, chain = self.candidates, self.chain
        doubtful = self.corefer >= _DOUBTFUL
        reporter = self.traits["reporter"].to_numpy()
        speaking = np.flatnonzero((reporter >= 0) & (self.traits["pronoun"] == "i"))
        found = [
            (candidates.source[doubtful], candidates.target[doubtful]),
            (np.maximum(speaking, reporter[speaking]), np.minimum(speaking, reporter[speaking])),
            *(self._sharing(*self._keys[name], reach) for name, reach in _REACH.items()),
        ]
        source, target = map(np.concatenate, zip(*found, strict=True))
        order = np.lexsort((source, source - target))
        is_open = ~(self.is_person[source] & self.is_person[target])
        order = order[((chain[source] != chain[target]) & is_open)[order]]
        kept = order[np.unique(self.key(source[order], target[order]), return_index=True)[1]]
        kept = kept[np.lexsort((target[kept], source[kept]))]
        return replace(candidates, source=source[kept], target=target[kept])

    @cached_property
    def ends(self) -> tuple[Rows, Rows]:
        """The chain of each pair that starts later, and the other."""
        both = self.chain[self.anchors.source], self.chain[self.anchors.target]
        return np.maximum(*both), np.minimum(*both)

    def labels(self, entity: Rows) -> Flags:
        """Whether most ports of the one chain and of the other are of the same gold entity."""
        votes = pd.DataFrame({"chain": self.chain, "entity": entity}).value_counts(sort=False)
        most = votes.sort_values(ascending=False, kind="stable").reset_index().drop_duplicates("chain")
        later, earlier = (most.set_index("chain")["entity"][end].to_numpy() for end in self.ends)
        return np.asarray(later == earlier)

    def features(self) -> pd.DataFrame:
        """A row a pair: those of its anchors, and those of the whole chains."""
        anchors = self.anchors
        columns = self.evidence.features(anchors.source, anchors.target)
        columns |= self._of_chains() | self.overlaps | self._within_window()
        numbers = pd.DataFrame({name: np.asarray(column, np.float32) for name, column in columns.items()})
        return pd.concat([join_features(anchors, self.traits), numbers], axis=1)

    def key(self, source: Rows, target: Rows) -> Rows:
        """One number for the chains of two ports."""
        one, other = self.chain[source], self.chain[target]
        return np.asarray(np.maximum(one, other) << 32 | np.minimum(one, other))

    @cached_property
    def _keys(self) -> dict[str, tuple[Rows, Rows]]:
        """Ports, and a number for something that each has. No number occurs in two documents."""
        traits, evidence = self.traits, self.evidence
        pronoun, speaker = traits["pronoun"], self.candidates.ports["verb_speaker"]
        speaks = pronoun.isin(("i", "we", "you"))
        reporter = np.where(
            traits["reporter"] >= 0, evidence.entity[traits["reporter"]], -np.sign(traits["quote"]) - 1
        )
        voice = pronoun + " " + speaker + " " + pd.Series(reporter).astype("str")
        names = pd.Series(
            [
                (*m.name, initials(m.name), " ".join((m.title, *m.name))) if m.name else ()
                for m in evidence.ports
            ]
        ).explode()
        keys = {
            "head": traits["head"][(pronoun != "") | (traits["kind"] != "pronoun")],
            "name": names[names.notna() & (names != "")],
            "voice": traits["referent"].where(traits["referent"] != "", voice)[speaks],
            "tracked": pd.Series(evidence.entity),
            "gender": pd.Series([entity.gender for entity in evidence.entities]).loc[
                lambda g: g.isin(("Masc", "Fem"))
            ],
        }
        doc = traits["doc"].to_numpy(np.int64)
        return {
            name: (
                np.asarray(key.index, np.int64),
                pd.factorize(doc[key.index] << 32 | pd.factorize(key)[0])[0],
            )
            for name, key in keys.items()
        }

    def _sharing(self, ports: Rows, keys: Rows, reach: int) -> tuple[Rows, Rows]:
        """Among the ports with one key, the first of each run of one chain and the last of the runs before."""
        order = np.lexsort((ports, keys))
        ports, keys = ports[order], keys[order]
        first = np.flatnonzero(np.diff(keys << 32 | self.chain[ports], prepend=-1))
        source = np.concatenate([first[step:] for step in range(1, reach + 1)])
        target = np.concatenate([first[1:][: max(len(first) - step, 0)] - 1 for step in range(1, reach + 1)])
        same = keys[source] == keys[target]
        return ports[source[same]], ports[target[same]]

    def _of_chains(self) -> Columns:
        traits, chain, (later, earlier) = self.traits, self.chain, self.ends
        size = np.bincount(chain, minlength=len(chain))
        verb, pronoun = self.candidates.ports["verb"].to_numpy(), traits["pronoun"]
        last = pd.Series(verb).groupby(chain).transform("max").to_numpy()
        source, target = self.anchors.source, self.anchors.target
        columns: Columns = {
            "LaterSize": size[later],
            "EarlierSize": size[earlier],
            "Gap": verb[later] - last[earlier],
            "SrcOpensChain": chain[source] == source,
            "SrcInLater": chain[source] == later,
            "TarEndsChain": last[target] == verb[target],
            "NearerChains": pd.Series(source - target).groupby(later).rank(method="min") - 1,
            "OpeningBestLink": pd.Series(self.scores)
            .groupby(self.candidates.source)
            .max()
            .reindex(later, fill_value=0),
            "OpeningPronoun": (pronoun != "").to_numpy()[later],
            "OpeningIndefinite": traits["definiteness"].isin(("a", "quantified")).to_numpy()[later],
        }
        for name, flags in {
            "Names": traits["kind"] == "name",
            "Nouns": traits["kind"] == "noun",
            "Plural": traits["number"] == "Plur",
            "Persons": traits["animacy"] == "person",
            "Speakers": pronoun.isin(("i", "we", "you")),
            "Quoted": traits["quote"] > 0,
        }.items():
            share = np.bincount(chain, flags, len(chain))
            columns[f"Later{name}"], columns[f"Earlier{name}"] = (
                share[later] / size[later],
                share[earlier] / size[earlier],
            )
        return columns

    @cached_property
    def overlaps(self) -> Columns:
        """How alike the two chains are in each kind of key, or -1 if either has none."""
        (later, earlier), columns = self.ends, {}
        verbs = self.candidates.ports.groupby(["doc", "verb"]).ngroup().to_numpy()
        for name, (ports, keys) in (self._keys | {"verb": (np.arange(len(verbs)), verbs)}).items():
            shape = len(self.chain), keys.max(initial=0) + 1
            counts = sparse.csr_array((np.ones(len(ports)), (self.chain[ports], keys)), shape=shape)
            norms = np.sqrt(counts.power(2).sum(axis=1))
            shared, most = counts[later].multiply(counts[earlier]).sum(axis=1), norms[later] * norms[earlier]
            alike = np.where(most > 0, shared / np.maximum(most, 1), -1)
            columns[f"Alike{name.title()}"] = alike
            if name in ("head", "name", "tracked"):
                nearest = pd.Series(alike).groupby(later).transform("max")
                columns[f"MostAlike{name.title()}"] = alike - nearest
        return columns

    def _within_window(self) -> Columns:
        """What the two passes made of the candidate pairs between the chains."""
        wanted, pair = (
            self.key(self.anchors.source, self.anchors.target),
            self.key(self.candidates.source, self.candidates.target),
        )
        between = pd.DataFrame({"corefer": self.corefer, "link": self.scores}).groupby(pair)
        found = between.agg(
            WindowMost=("corefer", "max"),
            WindowMean=("corefer", "mean"),
            WindowPairs=("corefer", "size"),
            WindowLink=("link", "max"),
        )
        return dict(found.reindex(wanted, fill_value=-1).items())
