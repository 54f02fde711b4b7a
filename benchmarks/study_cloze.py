"""The study's parts on predicting events."""

from dataclasses import replace

import numpy as np
import pandas as pd
from study_counts import ENTITIES, KINDS, SHARES, Texts, labelled

from verbmotif.graph.document import BARE_LEMMAS
from verbmotif.motifs.cloze.counts import event_counts
from verbmotif.motifs.cloze.questions import Questions, ask, chain_events, shown_events, wrong_answers
from verbmotif.motifs.cloze.reprints import reprints
from verbmotif.motifs.cloze.scoring import summarize, tally
from verbmotif.motifs.cloze.systems import Systems
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.skeletons import all_skeletons

QUESTIONS = 12_000  # of each kind
BARE = replace(ENTITIES, **BARE_LEMMAS)
# By the prefix of their folders.
SETTINGS = {"": BARE, "earlier-": replace(BARE, min_probability=0.4)}


def held_out_events(held_out, table):
    """The `chain_events` of the documents that are no reprints of the table's, with their kind and their place."""
    skeletons = all_skeletons(held_out)
    flat = skeletons.flat(table.stamp.settings)
    events = chain_events(flat, skeletons.verbs["lemma"].combine_chunks())
    events = events[~reprints(flat, held_out, table)[events["document"]]].reset_index(drop=True)
    documents = held_out.catalog[["kind", "name"]].iloc[events["document"]].reset_index(drop=True)
    places = held_out.read("Verb", ["sentIdx", "tokIdx"]).take(events["verb"].to_numpy())
    return pd.concat([events, documents, places.select(["sentIdx", "tokIdx"]).to_pandas()], axis=1)


def tallies(questions, counts):
    """By kind and for `all`, and then by system."""
    systems = Systems(counts)
    found = {kind: tally(asked, counts, systems) for kind, asked in questions.items()}
    return found | {"all": {name: pd.concat(found[kind][name] for kind in KINDS) for name in found["lives"]}}


def cloze(data, work):
    """With the default settings, from more and more of the text."""
    texts, rows = Texts.open(work), []
    events = held_out_events(texts.tenths(0), texts.training.table(work, 2, ENTITIES))
    questions = {kind: ask(some, QUESTIONS, 0) for kind, some in events.groupby("kind")}
    for training in map(texts.training.share, SHARES):
        found = tallies(questions, event_counts(*(training.table(work, order, ENTITIES) for order in ORDERS)))
        rows += [labelled(summarize(found[kind]), verbs=training.verbs, scored_on=kind) for kind in found]
    return pd.concat(rows)


def shared_cloze(data, work):
    """Both settings get the same hidden events and the same five choices. Each shows and counts its own chains."""
    tables, events = {}, {}
    for prefix, settings in SETTINGS.items():
        texts = Texts.open(work, prefix)
        tables[prefix] = texts.training.table(work, 2, settings)
        events[prefix] = held_out_events(texts.tenths(0), tables[prefix])
    asked = {kind: _alike([own[own["kind"] == kind] for own in events.values()]) for kind in KINDS}
    new, earlier = (
        tallies({kind: both[side] for kind, both in asked.items()}, event_counts(table, None))
        for side, table in enumerate(tables.values())
    )
    systems = {
        kind: {
            "earlier": earlier[kind]["low_rank"],
            "new": new[kind]["low_rank"],
            "unigram": new[kind]["unigram"],
        }
        for kind in new
    }
    return pd.concat(labelled(summarize(own, "earlier"), scored_on=kind) for kind, own in systems.items())


def _alike(sides):
    """`Questions` for each side, on events that both have in a chain, with the same lemma and role."""
    rng, key = np.random.default_rng(0), ["name", "sentIdx", "tokIdx", "lemma", "role"]
    sides = [side.reset_index(drop=True) for side in sides]
    one, other = (side[key].drop_duplicates().reset_index() for side in sides)
    shared = one.merge(other, on=key)
    print(f"{len(shared):,} shared events, of {len(one):,} new and {len(other):,} earlier ones")
    shared = shared.sample(min(QUESTIONS, len(shared)), random_state=0)
    names = [side["lemma"] + "." + side["role"] for side in sides]
    events = pd.Index(sorted({*names[0], *names[1]}))
    lemma, numbers = pd.factorize(events.str[:-2])[0], [events.get_indexer(own) for own in names]
    gaps = shared["index_x"].to_numpy(), shared["index_y"].to_numpy()
    shown, hidden = list(map(shown_events, sides, numbers, gaps)), numbers[0][gaps[0]]
    seen = np.where(np.hstack(shown) < 0, -1, lemma[np.hstack(shown)])
    repeat = (seen == lemma[hidden, None]).any(axis=1)
    weights = np.bincount(hidden[~repeat], minlength=len(events))
    wrong = wrong_answers(np.column_stack([seen, lemma[hidden]]), weights, lemma, rng)
    document = pd.factorize(shared["name"])[0]
    return [Questions(events, document, own, np.column_stack([hidden, wrong]), repeat) for own in shown]
