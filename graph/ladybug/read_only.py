"""An embedded store that is never written, not even to migrate it or to recover from a kill."""

import ladybug

from verbmotif.graph.ladybug.store import LadybugStore
from verbmotif.support.errors import StoreError


class ReadOnlyLadybugStore(LadybugStore):
    def _open(self, *, write: bool, in_place: bool = True) -> ladybug.Database:
        if write:
            raise StoreError(f"{self.name} was opened only for reading")
        return super()._open(write=False, in_place=False)

    def _open_after_recovery(self) -> ladybug.Database:
        self.close()
        try:
            # A writer that is still at work has the same files beside the store, and the lock tells of it.
            self._lock(write=False)
        finally:
            self.close()
        raise StoreError(
            f"a write to {self.name} was cut short: run `verbmotif stats` on it once, which mends it"
        )
