"""Annotated documents as the ranker of people learns from them."""

import zlib
from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from verbmotif.graph.document import Document
from verbmotif.graph.tables import Columns, Tables, to_tables
from verbmotif.learning.features.text import Text, texts_of
from verbmotif.learning.pairs import Candidates, Gold, document_pairs
from verbmotif.learning.people.answers import Answers
from verbmotif.learning.people.ranking import Lesson
from verbmotif.learning.resolver.port_people import stories

MENTIONS: Columns = {"Mention": ["corefChain", "sentIdx", "tokIdx", "spanStart", "spanEnd"]}


def gold_mentions(tables: Tables) -> pd.DataFrame:
    """The longest come first: of "Ann and Tom" and "Ann", the word stands for the shorter."""
    found = tables["Mention"].to_pandas().dropna()
    found = found.iloc[(found["spanStart"] - found["spanEnd"]).argsort(kind="stable")]
    return found[["doc", "sentIdx", "tokIdx", "corefChain"]].astype("int64")


def lessons_of(
    candidates: Candidates,
    texts: dict[int, Text],
    gold: Gold,
    mentions: pd.DataFrame,
    folds: Mapping[int, int],
    partial: Collection[int] = (),
) -> dict[int, Lesson]:
    """By `doc`. Where a document has no gold mentions, only its ports have an answer."""
    by_document, found = mentions.groupby("doc").indices, {}
    for doc, story in stories(texts):
        rows = candidates.rows[doc]
        heads = dict(zip(story.text.arguments, gold.entity[rows].tolist(), strict=True))
        if doc in by_document:
            own = mentions.iloc[by_document[doc]].to_numpy().tolist()
            heads = {story.text.place(sentence, token): chain for _, sentence, token, chain in own}
        whole = doc in by_document and doc not in partial
        answers = Answers.of(story, heads, partial=doc in partial, all_mentions=whole)
        found[doc] = Lesson(story, answers, folds.get(doc, 0))
    return found


def further_lessons(documents: Sequence[Document], folds: int) -> list[Lesson]:
    """Those whose ids agree up to a slash are copies of one story. One that is not `annotated` has a few labels."""
    if not documents:
        return []
    candidates, gold = document_pairs(documents, 0)
    fold_of = {
        doc: zlib.crc32(one.doc_id.partition("/")[0].encode()) % folds for doc, one in enumerate(documents)
    }
    partial = {doc for doc, one in enumerate(documents) if not one.annotated}
    mentions = gold_mentions(to_tables(documents, MENTIONS))
    return list(lessons_of(candidates, texts_of(candidates), gold, mentions, fold_of, partial).values())
