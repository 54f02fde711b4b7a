"""The settings that choose which rows of a result are shown. They change no count and no score."""

from collections.abc import Sequence
from dataclasses import dataclass

from verbmotif.graph.document import ROLES
from verbmotif.motifs.settings import SHAPES
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.settings import check_settings, listed, setting

NOTABLE_DOCUMENTS = 3
FINDING = 0.05  # a q below this
NO_FINDING = f"no difference is clear: each may be chance (no q is below {FINDING})"
SHUFFLES, FEWEST_SHUFFLES = 999, 19  # with fewer, no p-value reaches `FINDING`
NEIGHBOURHOOD = 6  # the verbs within which entities are shuffled
VERBS_DRAWN = 300
SCHEMA_SIZE, LARGEST_SCHEMA = 6, 12
# The command line and the explorer offer these too, and must not load NumPy for them.
UNITS = ("events", "motifs", "threads")
COUNTED_BY = ("verb", "genre", "document")
THREAD_LENGTHS = range(2, 7)
SKETCH_SORTS = ("log-dice", "count")
# Each with its column. A probability goes by its interval's lower end, so that 1 of 1 comes after 90 of 100.
SORTS = {
    "log-likelihood": "log_likelihood",
    "pmi": "pmi",
    "probability": "probability_low",
    "count": "count",
    "documents": "documents",
}
_MAX_LIMIT = 2**62  # DuckDB's


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Of motifs."""

    verbs: Sequence[str] = setting(
        (), "Only motifs with this lemma.", flag="--verb", label="With the verbs", unset="any"
    )
    role: str | None = setting(
        None,
        "Only motifs in which the first --verb, or else any verb, is linked in this role.",
        choices=tuple(ROLES),
        label="In the role",
        unset="any",
    )
    shape: str | None = setting(None, "Only this shape.", choices=tuple(SHAPES), label="Shape", unset="any")
    min_count: int = setting(1, "Leave out rarer motifs.", least=1, label="Least count")
    skip_repeats: bool = setting(
        False, "Leave out motifs that have one verb twice.", label="Leave out repeated verbs"
    )
    merge_frames: bool = setting(False, "Sum over the frames of each verb.", label="Merge frames")
    limit: int | None = 20

    def __post_init__(self) -> None:
        object.__setattr__(self, "verbs", listed(self.verbs))
        check_settings(self)
        check_limit(self.limit)


@dataclass(frozen=True, kw_only=True)
class RankedSelection(Selection):
    """Of the motifs of one table, which also knows in how many documents each is linked."""

    notable: bool = setting(
        False,
        "Merge frames, leave out repeats and light verbs such as have and take, and demand several documents.",
        label="Only notable motifs",
    )
    min_documents: int | None = setting(
        None,
        f"Only motifs that are linked in this many documents.  [default: {NOTABLE_DOCUMENTS} with --notable]",
        least=1,
        label="Least documents",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.notable:
            least = self.min_documents or NOTABLE_DOCUMENTS
            vars(self).update(merge_frames=True, skip_repeats=True, min_documents=least)


@dataclass(frozen=True, kw_only=True)
class Page:
    """Of the occurrences of a motif or a verb."""

    limit: int | None = None
    offset: int = setting(0, "Pass over so many first.", least=0)
    sample: int | None = setting(
        None, "Draw so many at random.", least=1, label="Random sample of", unset="all"
    )
    seed: int = setting(0, "Of the sample.", least=0, label="Seed")
    documents: Sequence[str] = setting((), "Search only this document.", flag="--document", label="Document")
    context: int = setting(0, "So many more sentences on each side.", least=0, label="Context")
    tokens: bool = False

    def __post_init__(self) -> None:
        check_settings(self)
        check_limit(self.limit)


def check_limit(limit: int | None) -> None:
    if limit is not None and not 1 <= limit < _MAX_LIMIT:
        raise VerbmotifError(f"--limit is {limit}: give a number of rows, or 0 for all (in Python, None)")
