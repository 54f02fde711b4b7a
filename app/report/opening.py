"""What a report opens with: the main people, and the most telling motifs in their sentences."""

from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
import pyarrow.compute as pc

from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entity_table import stored_columns
from verbmotif.motifs.browsing.people import people_of, persons_chosen
from verbmotif.motifs.counting.filters import among
from verbmotif.motifs.search.notation import parse_pattern
from verbmotif.motifs.search.occurrences import occurrences_at
from verbmotif.motifs.search.places import Places
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.showing import NOTABLE_DOCUMENTS, RankedSelection
from verbmotif.motifs.statistics.association import LIGHT_LEMMAS, rank_motifs
from verbmotif.motifs.table import Counts
from verbmotif.report.motif_tables import example

_PEOPLE, _EVENTS, _MOTIFS, _SENTENCES = 8, 4, 6, 2


def main_people(documents: DocumentSet, settings: CountSettings) -> list[dict[str, Any]]:
    """Those with the most events, each with the commonest of them that are not of a light verb."""
    entities, people = (
        persons_chosen(documents, settings),
        people_of(documents, settings)[:_PEOPLE].to_dict("records"),
    )
    entities = entities.filter(among(entities["person"], [one["person"] for one in people]))
    events = stored_columns(documents, settings.chains, np.sort(entities["key"]), "events")
    for one in people:
        own = entities["key"].filter(pc.equal(entities["person"], one["person"])).to_pylist()
        counts = Counter(chain.from_iterable(events.get(key) or () for key in own))
        telling = (event for event, _ in counts.most_common() if event.rpartition(".")[0] not in LIGHT_LEMMAS)
        one["commonest"] = list(telling)[:_EVENTS]
    return list(people)


def telling_motifs(documents: DocumentSet, pairs: Counts) -> list[dict[str, Any]]:
    """The notable ones that are furthest above chance, each with its shortest early occurrences."""
    settings = pairs.stamp.settings
    # A single novel has its motifs too.
    least = min(NOTABLE_DOCUMENTS, len(documents))
    asked = RankedSelection(notable=True, limit=_MOTIFS, min_count=NOTABLE_DOCUMENTS, min_documents=least)
    motifs = rank_motifs(pairs, "log-likelihood", asked)
    motifs = motifs[motifs["log_likelihood"] > 0].to_dict("records")
    for motif in motifs:
        search = Places(documents, parse_pattern(motif["motif"]), settings)
        list(search.between(0, 4 * _SENTENCES))
        places = search.found.groupby("document").head(1 if len(documents) > 1 else 4 * _SENTENCES)[
            : 4 * _SENTENCES
        ]
        shown = (
            example(one.concordance, one.verbs, settings)
            for one in occurrences_at(documents, places, settings, 0, named=True)
        )
        motif["examples"] = sorted(shown, key=lambda one: sum(len(token["text"]) for token in one["tokens"]))[
            :_SENTENCES
        ]
    return list(motifs)
