"""The gold person of each mention that the rules have found, for training."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from verbmotif.learning.pairs import Rows
from verbmotif.learning.people.deciding import Decision
from verbmotif.learning.people.mentions import PRONOUNS
from verbmotif.learning.people.naming import describe
from verbmotif.learning.people.pairs import MentionPairs
from verbmotif.learning.people.story import Story
from verbmotif.learning.ranking import Flags

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Answers:
    gold: Rows  # for each mention
    partial: bool  # only a few mentions of the document are labelled

    @classmethod
    def of(cls, story: Story, heads: dict[int, int], *, partial: bool, all_mentions: bool) -> "Answers":
        """`heads` has the entity of tokens. With `all_mentions`, a name or noun that has none stands alone.

        A mention without a label has that of its apposition, or of its bearer's other names.
        """
        mentions = story.mentions
        gold = [
            next((heads[at] for at in (one.place, *range(one.start, one.stop)) if at in heads), UNKNOWN)
            for one in mentions
        ]
        # Schemes differ in whether an apposition is of the same entity, and in which half carries the chain.
        sizes = Counter(own for own in gold if own != UNKNOWN)
        for one in mentions:
            if one.describes >= 0 and min(sizes[gold[one.number]], sizes[gold[one.describes]]) <= 1:
                both = gold[one.describes], gold[one.number]
                gold[one.number] = gold[one.describes] = max(both, key=sizes.__getitem__)
        for bearer in story.bearers:
            if known := Counter(gold[one.number] for one in bearer.mentions if gold[one.number] != UNKNOWN):
                for one in bearer.mentions:
                    if gold[one.number] == UNKNOWN:
                        gold[one.number] = known.most_common(1)[0][0]
        alone = 1 + max(heads.values(), default=0)
        for one in mentions if all_mentions else ():
            if gold[one.number] == UNKNOWN and one.kind not in PRONOUNS:
                gold[one.number] = alone + one.number
        return cls(np.array(gold, np.int64), partial)

    def labels(self, pairs: MentionPairs) -> tuple[Flags, Flags]:
        """Which pairs are of one person, and of which pairs that is known."""
        source, target = self.gold[pairs.source], self.gold[pairs.target]
        same = (source == target) & (source != UNKNOWN)
        is_pronoun = np.array([mention.kind in PRONOUNS for mention in pairs.story.mentions])
        # Where a pronoun's person is among its candidates, a name or noun without a label is somebody else.
        is_other = (
            is_pronoun[pairs.source] & ~is_pronoun[pairs.target] & np.isin(pairs.source, pairs.source[same])
        )
        return same, (source != UNKNOWN) & ((target != UNKNOWN) | is_other)

    def verdicts(self, decision: Decision) -> tuple[Flags, Flags]:
        """Which mentions were given to the right person, and of which that is known.

        A person stands for the gold one that most of its names are of, else most of its mentions.
        """
        story, gold, roots = decision.story, self.gold.tolist(), decision.persons.roots()
        votes, sizes, ours = defaultdict[int, Counter[int]](Counter), Counter(gold), Counter(roots)
        for mention, root, own in zip(story.mentions, roots, gold, strict=True):
            if own != UNKNOWN:
                votes[root][own] += len(gold) if mention.name else 1
        stands_for = {root: own.most_common(1)[0][0] for root, own in votes.items()}
        right = [
            sizes[own] == 1 if ours[root] == 1 else own == stands_for.get(root)
            for root, own in zip(roots, gold, strict=True)
        ]
        # Only verbs' arguments get a probability.
        arguments, persons = {story.at.get(place) for place in story.text.arguments}, describe(decision)
        counts = [number in arguments and root in persons for number, root in enumerate(roots)]
        return np.array(right, bool), np.array(counts, bool) & (self.gold != UNKNOWN) & (not self.partial)
