"""The uses of a single verb, such as `arrest.D=thief`: the sentences behind a frame's or a filler's count."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

import pandas as pd
import pyarrow as pa

from verbmotif.graph.store.corpus import Corpus
from verbmotif.motifs.browsing.excerpts import excerpt, fillers, read_texts, read_words, rows_of, run
from verbmotif.motifs.counting.filters import filter_parameters, name_in_cypher
from verbmotif.motifs.search.concordance import VERB, Layout, Place, bracket, lay_out
from verbmotif.motifs.search.names import warn_of_absent_verbs
from verbmotif.motifs.search.notation import PortPattern, VerbPattern
from verbmotif.motifs.search.occurrences import parameter_comment, port_in_cypher, verb_in_cypher
from verbmotif.motifs.settings import CountSettings

_PLACES = pa.schema(
    {"document": pa.string(), "lemma_a": pa.string(), "frame_a": pa.string(), "idx_a": pa.int64()}
)


class Uses:
    """The verbs that fit a pattern, and whose port has one of `words` if any are given."""

    def __init__(
        self, corpus: Corpus, verb: VerbPattern, words: Sequence[str], settings: CountSettings
    ) -> None:
        self._corpus, self._verb, self._words, self._settings = corpus, verb, list(words), settings
        self._values = filter_parameters(settings) | {"words": self._words}
        self._conditions = verb_in_cypher("a", replace(verb, port=PortPattern()), settings, self._values)
        if len(verb.lemmas) == 1:
            # The embedded engine applies = before its joins, and IN after them.
            self._conditions = [
                condition.replace("IN $lemmas_a", "= $verb") for condition in self._conditions
            ]
            self._values["verb"] = verb.lemmas[0]
        if verb.port != PortPattern() or words:
            fits = port_in_cypher("own", verb.port, "a", self._values)
            fits += ["coalesce(own.lemma, own.tok) IN $words"] * bool(words)
            self._conditions.append(
                f"EXISTS {{ MATCH (a)-[:HAS_PORT]->(own:Port) WHERE {' AND '.join(fits)} }}"
            )

    def places(self) -> pd.DataFrame:
        """By the document's name, then in text order."""
        found = run(self._corpus, self._query(), _PLACES, self._settings, **self._values)
        unseen = set(self._verb.lemmas) - set(found["lemma_a"].unique().to_pylist())
        warn_of_absent_verbs(self._corpus, unseen, self._settings)
        places = found.sort_by([("document", "ascending"), ("idx_a", "ascending")]).to_pandas()
        places.insert(1, "genre", places["document"].map(self._corpus.catalog.set_index("name")["genre"]))
        return places.fillna({"frame_a": ""})

    def pasteable_query(self, whole: int) -> str:
        """Under a comment with its parameters. It names its documents unless they are all `whole` of the corpus."""
        query = self._query(" AND d.name IN $names" * (len(self._corpus) < whole))
        values = self._values | {"corpus": self._corpus.name, "names": self._corpus.catalog["name"].tolist()}
        return f"{parameter_comment(query, dict(sorted(values.items())))}\n{query}"

    def passages(self, places: pd.DataFrame, context: int) -> Iterator[list[dict[str, Any]]]:
        """The tokens around each of these places, as `find_motif` gives them."""
        if places.empty:
            return
        corpus = self._corpus.where(self._corpus.catalog["name"].isin(places["document"]))
        # The places are known, so only the cheap conditions are asked again.
        conditions = [condition for condition in self._conditions if not condition.startswith("EXISTS")]
        words, texts = read_words(corpus, self._settings, conditions, **self._values), read_texts(corpus)
        words = words.merge(places[["document", "idx_a"]].rename(columns={"idx_a": "verb"}))
        for name, found in groupby(rows_of(words.assign(asked=self._asked(words))), attrgetter("document")):
            document = excerpt(own := list(found), texts[name])
            layout, asked = lay_out(document), [row.asked for row in own if row.port >= 0]
            marked: list[set[Place]] = [set() for _ in document.verbs]
            for place, idx, is_asked in zip(layout.ports, document.port_verbs, asked, strict=True):
                marked[idx].update([place] * is_asked)
            for verb, ports in zip(layout.verbs, marked, strict=True):
                yield _tokens(layout, verb, ports, context if layout.has_text else 0)

    def _asked(self, words: pd.DataFrame) -> pd.Series:
        """Which ports to mark."""
        port = self._verb.port
        asked = words["role"] == port.role if port.role else pd.Series(bool(self._words), words.index)
        if port.prepositions:
            asked &= words["preposition"].isin(port.prepositions)
        return asked & fillers(words).isin(self._words) if self._words else asked

    def _query(self, chosen: str = "") -> str:
        return "\n".join(
            [
                f"MATCH (d:Document) WHERE d.corpus = $corpus{chosen}",
                "MATCH (d)-[:HAS_VERB]->(a:Verb)",
                *(["WHERE " + "\n  AND ".join(self._conditions)] if self._conditions else []),
                f"RETURN d.name AS document, {name_in_cypher('a', self._settings)} AS lemma_a, "
                "a.frame AS frame_a, a.idx AS idx_a",
            ]
        )


def marked_text(tokens: list[dict[str, Any]]) -> str:
    return " ".join(bracket(token["text"], VERB if token["verb"] else token["link"]) for token in tokens)


def _tokens(layout: Layout, verb: Place, ports: set[Place], context: int) -> list[dict[str, Any]]:
    return [
        {
            "text": layout.word(place),
            "verb": "a" if place == verb else None,
            "link": 1 if place in ports else None,
            "sentence": place and place.line,
            "gap": place is None,
        }
        for line in layout.around({verb, *ports}, context)
        for place in line
    ]
