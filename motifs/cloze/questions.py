"""Cloze questions: one event of an entity's chain is hidden, and its neighbours are shown.

An event is a lemma and a role, such as `arrest.D`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import Numbers
from verbmotif.motifs.columns import split_signatures
from verbmotif.motifs.counting.kernel import FlatCorpus, chain_starts
from verbmotif.support.errors import VerbmotifError

REACH = 8  # events shown on either side
CHOICES = 5
# Where the shown events stand, seen from the gap.
OFFSETS = np.array([*range(-REACH, 0), *range(1, REACH + 1)])

_QUESTIONS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Questions:
    """Events are places in `events`."""

    events: pd.Index
    document: Numbers
    shown: Numbers  # a column for each of OFFSETS; -1 beyond the chain's end
    choices: Numbers  # the hidden event first
    repeat: NDArray[np.bool_]  # whether a shown event has the hidden one's verb

    def __len__(self) -> int:
        return len(self.document)


def chain_events(corpus: FlatCorpus, bare: pa.Array | None = None) -> pd.DataFrame:
    """The `document`, `entity`, `verb`, `lemma`, `bare` lemma and `role` of each event in a chain of two or more.

    Where signatures have particles or prepositions, `bare` must give each verb's lemma without them.
    """
    entity = chain_starts(corpus.antecedent)
    lemmas = split_signatures(corpus.signatures)[0]
    ports = pd.DataFrame({"entity": entity, "verb": corpus.verb, "role": corpus.role})
    ports = ports[~corpus.skipped[corpus.verb] & ~corpus.participant & np.isin(entity, entity[~corpus.unfit])]
    # "She washed herself" is one event.
    ports = ports.drop_duplicates(["entity", "verb"]).sort_values(["entity", "verb"])
    ports = ports[ports.duplicated("entity", keep=False)]
    verbs = ports["verb"].to_numpy()
    lemmas = lemmas.take(corpus.signature[verbs])
    return pd.DataFrame(
        {
            "document": corpus.document[verbs],
            "entity": ports["entity"].to_numpy(),
            "verb": verbs,
            "lemma": lemmas.to_pandas(),
            "bare": (lemmas if bare is None else bare.take(verbs)).to_pandas(),
            "role": np.array(list(ROLES))[ports["role"]],
        }
    )


def ask(chains: pd.DataFrame, most: int | None, seed: int) -> Questions:
    """A question for each row of `chain_events`, or for `most` of them at random."""
    rng, chains = np.random.default_rng(seed), chains.sort_values("document", kind="stable")
    event, events = pd.factorize(chains["lemma"] + "." + chains["role"], sort=True)
    # "give up" would give "give in" away.
    lemma = pd.factorize(chains["bare"].groupby(event).first(), use_na_sentinel=False)[0]
    gaps = np.sort(rng.permutation(len(chains))[:most])
    shown = shown_events(chains, event, gaps)
    shown_lemmas = np.where(shown < 0, -1, lemma[shown])
    repeat = (shown_lemmas == lemma[event[gaps], None]).any(axis=1)

    choices = np.column_stack([event[gaps], np.full((len(gaps), CHOICES - 1), -1)])
    # As frequent as the answers are, so that a common verb is no safe guess.
    weights = np.bincount(event[gaps[~repeat]], minlength=len(events))
    choices[:, 1:] = wrong_answers(np.column_stack([shown_lemmas, lemma[event[gaps]]]), weights, lemma, rng)
    if (choices < 0).any():
        raise VerbmotifError(
            f"these chains have too few different verbs to offer {CHOICES} events that a question does not show"
        )
    return Questions(events, pd.factorize(chains["document"])[0][gaps], shown, choices, repeat)


def shown_events(chains: pd.DataFrame, event: Numbers, gaps: Numbers) -> Numbers:
    """As in `Questions`, around these rows of `chain_events`. `event` numbers each row's."""
    chain = chains.groupby(["document", "entity"], sort=False).ngroup().to_numpy()
    places = gaps[:, None] + OFFSETS
    inside = places.clip(0, len(chains) - 1)
    return np.where((places == inside) & (chain[inside] == chain[gaps, None]), event[inside], -1)


def wrong_answers(taken: Numbers, weights: Numbers, lemma: Numbers, rng: np.random.Generator) -> Numbers:
    """For each row, events drawn by weight, of different verbs and of none that is `taken`; -1 if there is none."""
    found = np.full((len(taken), CHOICES - 1), -1)
    # An event that answers no question is drawn only where no other is left.
    slowness = (1 / (weights + 1e-9)).astype(np.float32)
    for start in range(0, len(taken), _QUESTIONS_AT_ONCE):
        some = taken[start : start + _QUESTIONS_AT_ONCE]
        rows = np.arange(len(some))
        # The last column takes the -1 of a chain's end.
        barred = np.zeros((len(some), lemma.max() + 2), bool)
        barred[rows[:, None], some] = True
        # The least of exponential draws over their weights is a draw by weight.
        race = rng.standard_exponential((len(some), len(weights)), np.float32) * slowness
        for place in range(CHOICES - 1):
            race[barred[:, lemma]] = np.inf
            drawn = race.argmin(axis=1)
            found[start + rows, place] = np.where(np.isinf(race[rows, drawn]), -1, drawn)
            barred[rows, lemma[drawn]] = True
    return found
