"""The study's documents, and motif tables of any choice of them, from what `motifs batch` has kept."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbmotif.graph.document_set import DocumentSet
from verbmotif.motifs.counting.kernel import count_pairs, count_triples, link_bits
from verbmotif.motifs.counting.merging import merge_partials
from verbmotif.motifs.counting.skeletons import SKELETON, flatten
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support.files import scratch_folder
from verbmotif.support.hashing import hex_digest

KINDS = {"lives": "wikipedia", "news": "slate.jsonl.xz", "fiction": "novels.tar.xz"}
PORTS = {"core": list(KINDS), "extended": ["news"]}
LINKS = CountSettings(chains="predicted", min_probability=0.4)
ENTITIES = CountSettings(chains="predicted", min_probability=0.4, relation="entity")

_LISTED = ["name", "arguments", "port_set", "verbs", "fingerprint"]
_VERBS_AT_ONCE = 300_000


@dataclass(frozen=True, eq=False)
class Texts(DocumentSet):
    """`catalog` also has each document's `kind`, its `row` in `skeletons`, and its `tenth`. Tenth 0 is held out."""

    skeletons: pa.Table

    @classmethod
    def read(cls, work, ports="core"):
        tables, kinds = [], []
        for kind in PORTS[ports]:
            for path in sorted((work / f"{kind}-{ports}").glob("motifs-work/*.parquet")):
                tables.append(pq.read_table(path, columns=_LISTED + SKELETON.names))
                kinds += [kind] * len(tables[-1])
        joined = pa.concat_tables(tables)
        catalog = joined.select(_LISTED).to_pandas().assign(kind=kinds, row=range(len(kinds)))
        catalog["tenth"] = [zlib.crc32(name.encode()) % 10 for name in catalog["name"]]
        catalog["luck"] = [hex_digest(name, 8) for name in catalog["name"]]
        catalog = catalog.sort_values(["kind", "name"]).drop_duplicates("fingerprint", ignore_index=True)
        return cls(catalog, joined.select(SKELETON.names))

    def of_kind(self, kind):
        return self.where(self.catalog["kind"] == kind)

    def tenths(self, *tenths):
        return self.where(self.catalog["tenth"].isin(tenths))

    @property
    def training(self):
        return self.tenths(*range(1, 10))

    def share(self, share):
        """About this share of each kind's verbs. A larger share holds every smaller one."""
        verbs = self.catalog.sort_values("luck").groupby("kind")["verbs"]
        middle = (verbs.cumsum() - self.catalog["verbs"] / 2) / verbs.transform("sum")
        return self.where(middle.sort_index() <= share)

    def flat(self, settings):
        return flatten(self.skeletons.take(self.catalog["row"].to_numpy()), settings)

    def table(self, work, order, settings):
        """Counted once for these documents and settings."""
        stamp = Stamp.of(self, order, settings, 1)
        out = work / "tables" / f"{hex_digest(stamp.to_json(), 8)}.parquet"
        if out.exists():
            return MotifTable.open(out)
        out.parent.mkdir(exist_ok=True)
        group, count = (
            self.catalog["verbs"].cumsum() // _VERBS_AT_ONCE,
            {2: count_pairs, 3: count_triples}[order],
        )
        with scratch_folder(out.parent) as folder:
            for number in np.unique(group):
                flat = self.where(group == number).flat(settings)
                pq.write_table(
                    count(flat, link_bits(flat, settings), self.port_set), folder / f"{number}.parquet"
                )
            return merge_partials(sorted(folder.glob("*.parquet")), stamp, out)


def labelled(frame, **labels):
    return pd.concat([pd.DataFrame(labels, frame.index), frame], axis=1)
