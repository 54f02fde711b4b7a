"""The rows of `Places` in their sentences."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

import pandas as pd

from verbmotif.graph.document import Port
from verbmotif.graph.document_set import DocumentSet
from verbmotif.graph.entities import follows_predictions
from verbmotif.graph.lexicon import animacy, entity_type
from verbmotif.motifs.search.concordance import VERB, Concordance, Verbs, bracket, concordances, lay_out
from verbmotif.motifs.search.excerpts import excerpts_at, with_names
from verbmotif.motifs.search.notation import PortPattern
from verbmotif.motifs.search.pattern_query import port_choices
from verbmotif.motifs.settings import CountSettings

_DOCUMENTS_AT_ONCE = 500

Token = dict[str, Any]  # as `find_motif` describes it


class Occurrence(NamedTuple):
    concordance: Concordance  # of an excerpt
    verbs: Verbs  # in the excerpt
    idx: Verbs  # in the whole document


def occurrences_at(
    documents: DocumentSet,
    places: pd.DataFrame,
    settings: CountSettings,
    context: int,
    *,
    named: bool = False,
) -> Iterator[Occurrence]:
    """With `named`, their pronouns have their entities' names."""
    # These verbs have passed the filters, which would need their whole sentences' trees.
    settings = settings.with_all_verbs()
    found = excerpts_at(documents, places, context, settings.chains)
    idx, along = ([n for n, name in enumerate(places) if name.startswith(kind)] for kind in ("idx_", "port_"))
    while some := list(islice(found, _DOCUMENTS_AT_ONCE)):
        names = with_names(documents, [excerpt for excerpt, _ in some], settings) if named else None
        linked = concordances([excerpt.document for excerpt, _ in some], settings, names)
        for (excerpt, rows), concordance in zip(some, linked, strict=True):
            for row in rows.to_numpy().tolist():
                verbs = tuple(row[n] for n in idx)
                shown = concordance.along([excerpt.ports[row[n]] for n in along]) if along else concordance
                yield Occurrence(shown, tuple(excerpt.verbs[verb] for verb in verbs), verbs)


def uses_at(
    documents: DocumentSet,
    places: pd.DataFrame,
    port: PortPattern,
    words: Sequence[str],
    context: int,
    settings: CountSettings,
    *,
    named: bool,
) -> Iterator[list[Token]]:
    """The tokens around each single verb, with the ports marked that the pattern speaks of."""
    choices, speaks_of_port = port_choices(port), port != PortPattern() or bool(words)

    def is_asked(own: Port, *, predicted: bool) -> bool:
        types = {
            "entityType": entity_type(own, predicted=predicted),
            "animacy": animacy(own, predicted=predicted),
        }
        values = {"preposition": own.preposition, **types}
        return (
            speaks_of_port
            and port.role in (None, own.gram_fct)
            and all(values[name] in allowed for name, allowed in choices.items())
            and (not words or (own.lemma or own.tok) in words)
        )

    found = excerpts_at(documents, places, context, settings.chains)
    some = list(found) if named else []
    names = with_names(documents, [excerpt for excerpt, _ in some], settings)
    for (excerpt, rows), own_names in zip_longest(some or found, names):
        document, layout = excerpt.document, lay_out(excerpt.document, own_names)
        asked: list[set[Any]] = [set() for _ in document.verbs]
        for own, verb, place in zip(document.ports, document.port_verbs, layout.ports, strict=True):
            asked[verb].update([place] * is_asked(own, predicted=follows_predictions(document)))
        for verb in map(excerpt.verbs.__getitem__, rows["idx_a"].tolist()):
            letters, numbers = {layout.verbs[verb]: "a"}, dict.fromkeys(asked[verb], 1)
            yield layout.tokens(letters, numbers, context * layout.has_text)


def marked_text(tokens: list[Token]) -> str:
    return " ".join(bracket(token["text"], VERB if token["verb"] else token["link"]) for token in tokens)
