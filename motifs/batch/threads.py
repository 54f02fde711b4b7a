"""The step that counts threads."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from verbmotif.motifs.batch.steps import Step, read_rows
from verbmotif.motifs.counting.kernel import Numbers
from verbmotif.motifs.counting.skeletons import flatten
from verbmotif.motifs.threads.matching import count_parts
from verbmotif.motifs.threads.table import ThreadSettings, write_partial


@dataclass(frozen=True)
class CountThreads(Step):
    """Chosen skeletons -> a partial table of threads."""

    documents: list[tuple[Path, Numbers]]  # rows of skeleton files
    threads: ThreadSettings

    def __call__(self) -> None:
        chosen = pa.concat_tables(part for path, rows in self.documents for part in read_rows(path, rows))
        write_partial(
            count_parts(flatten(chosen, self.threads.settings), self.threads), self.threads, self.out
        )
