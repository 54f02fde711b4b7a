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
        self._refuse_unfinished()
