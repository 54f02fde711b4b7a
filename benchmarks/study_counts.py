"""The study's documents, and motif tables of any choice of them, from what `run` has kept."""

import zlib

import pandas as pd

from verbmotif.loaders.batch_folder import BatchFolder, open_batch_folder
from verbmotif.motifs.counting.from_tables import counted_table
from verbmotif.motifs.counting.skeletons import all_skeletons
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.table import MotifTable, Stamp
from verbmotif.support.hashing import hex_digest

KINDS = {"news": "slate.jsonl.xz", "fiction": "novels.tar.xz", "lives": "wikipedia"}
SHARES = (0.01, 0.1, 1.0)
LINKS = CountSettings(chains="predicted")
ENTITIES = CountSettings(chains="predicted", relation="entity")


class Texts(BatchFolder):
    """Several batch folders as one. `catalog` also has each document's `kind` and `tenth`. Tenth 0 is held out."""

    @classmethod
    def open(cls, work, prefix=""):
        folders = {kind: open_batch_folder(work / f"{prefix}{kind}") for kind in KINDS}
        catalog = pd.concat(
            found.catalog.assign(kind=kind, pack=[str(found.work / pack) for pack in found.catalog["pack"]])
            for kind, found in folders.items()
        )
        catalog["tenth"] = [zlib.crc32(name.encode()) % 10 for name in catalog["name"]]
        catalog["luck"] = [hex_digest(name, 8) for name in catalog["name"]]
        catalog = catalog.sort_values(["kind", "name"]).drop_duplicates("fingerprint", ignore_index=True)
        return cls.of(catalog.assign(seq=catalog.index), work / f"{prefix}all", {})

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
        return all_skeletons(self).flat(settings)

    def table(self, work, order, settings):
        """Counted once for these documents and settings."""
        stamp = Stamp.of(self, order, settings, 1)
        out = work / "tables" / f"{hex_digest(stamp.to_json(), 8)}.parquet"
        if not out.exists():
            out.parent.mkdir(exist_ok=True)
            with counted_table(self, order, settings) as counted:
                counted.save(out)
        return MotifTable.open(out)


def labelled(frame, **labels):
    return pd.concat([pd.DataFrame(labels, frame.index), frame], axis=1)
