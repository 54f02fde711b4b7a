"""A batch run's work folder, and its way from files to skeletons.

Every step's file is named by a hash of all that went into it. A run does the steps whose files are missing,
and so resumes after a kill, and notices changed inputs and settings, without keeping any other state.
"""

import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

import filelock

from verbmotif.loaders.inputs import InputFile, file_state, neighbours_unchanged
from verbmotif.loaders.kept import INDEX, WORK_FOLDER
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.parsing import parser_version, require_parser
from verbmotif.motifs.batch.reading import CATALOG, Bundle, Parse, Read, Resolve, Resolver, Skim, read_notes
from verbmotif.motifs.batch.steps import Step
from verbmotif.motifs.batch.workers import Workers
from verbmotif.motifs.counting.skeletons import SKELETON, skeleton_settings
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.errors import VerbmotifError
from verbmotif.support.files import atomic_write, is_scratch, remove_scratch
from verbmotif.support.hashing import hex_digest
from verbmotif.support.progress import progress

SHARD_BYTES = 16 << 20
TABLES = ("motifs?.parquet", "threads?.parquet")
# Trees are left out: they take hours to make, and a run over fewer inputs must not cost them.
_STEP_FILE = re.compile(r"[0-9a-f]{32}\.(parquet|bundle|documents)")


@dataclass
class Work:
    folder: Path
    workers: Workers
    report: ReadReport = field(default_factory=ReadReport)
    shards: int = 0  # the steps that parse: of files, or of bundles where there are any
    shards_reused: int = 0
    _needed: set[Path] = field(default_factory=set)

    def named(self, kind: str, *ingredients: object) -> Path:
        return self.folder / f"{hex_digest(repr((version('verbmotif'), *ingredients)), 16)}.{kind}"

    def do(self, steps: Sequence[Step], task: str, unit: str) -> int:
        """Returns how many were done already."""
        # The largest first, so that no worker is left alone with one at the end.
        missing = sorted(
            {s.out: s for s in steps if not s.out.exists()}.values(), key=lambda step: -step.size
        )
        with progress(task=task, unit=unit, total=sum(step.size for step in missing)) as bar:
            for step in self.workers(missing):
                bar.update(step.size)
        return len(steps) - len(missing)

    def skeletons(
        self, files: list[InputFile], options: ReadOptions, settings: CountSettings, resolver: Resolver | None
    ) -> list[Path]:
        """The files that hold the documents' skeletons, in the order of the inputs."""
        settings = skeleton_settings(settings)
        reads = list(self._reads(files, options, settings, resolver is not None))
        for read in reads:
            if read.out.exists() and not self._is_current(*read_notes(read.out)):
                read.out.unlink()
        self.shards, self.shards_reused = len(reads), self.do(reads, "reading", "B")
        bundles = {read.out: read_notes(read.out)[1] for read in reads}
        resolved = self._resolved([bundle for left in bundles.values() for bundle in left], options, resolver)
        skims = {
            bundle: Skim(
                self.named("parquet", path.name, SKELETON.names, settings), bundle.characters, path, settings
            )
            for bundle, path in resolved.items()
        }
        self.do(list(skims.values()), "skimming", " characters")
        skeletons = [
            path for read, left in bundles.items() for path in (read, *(skims[one].out for one in left))
        ]
        for path in skeletons:
            self.report.merge(read_notes(path)[0])
        self._needed |= {*skeletons, *resolved.values(), *(bundle.path(self.folder) for bundle in resolved)}
        if resolver:
            names = [resolved[bundle].name for left in bundles.values() for bundle in left]
            apart = not any(file.path.resolve().is_relative_to(self.folder.parent) for file in files)
            self._needed.add(self.note(INDEX, json.dumps({"files": names, "apart_from_inputs": apart})))
        return skeletons

    def note(self, name: str, text: str) -> Path:
        with atomic_write(self.folder / name) as partial:
            partial.write_text(text, "utf-8", "replace")
        return self.folder / name

    def clear(self) -> None:
        """What is slow to make stays for the next run. Nobody else's file is touched."""
        for path in set(self.folder.iterdir()) - self._needed:
            if is_scratch(path) or _STEP_FILE.fullmatch(path.name) or path.name == INDEX:
                remove_scratch(path)

    def _resolved(
        self, bundles: list[Bundle], options: ReadOptions, resolver: Resolver | None
    ) -> dict[Bundle, Path]:
        parser = ""
        if any(bundle.words for bundle in bundles):
            require_parser(options)
            parser = parser_version(options)
        parses = [
            Parse(self.named("trees", b.texts, parser), b.words, b.path(self.folder), options)
            for b in bundles
        ]
        model = resolver and resolver.fingerprint
        resolves = [
            Resolve(
                self.named("documents", b.name, parser, options, model),
                b.characters,
                p.bundle,
                p.out,
                options,
                resolver,
            )
            for b, p in zip(bundles, parses, strict=True)
        ]
        reused = self.do(parses, "parsing", " words")
        if parser:
            self.shards, self.shards_reused = len(parses), reused
        self.do(resolves, "resolving", " characters")
        return {bundle: step.out for bundle, step in zip(bundles, resolves, strict=True)}

    def _is_current(self, report: ReadReport, bundles: list[Bundle]) -> bool:
        # A file that could not be read may be readable now.
        whole = not report.failures and all(bundle.path(self.folder).exists() for bundle in bundles)
        return whole and neighbours_unchanged(report)

    def _reads(
        self, files: list[InputFile], options: ReadOptions, settings: CountSettings, resolving: bool
    ) -> Iterator[Read]:
        shard, states, size = [], [], 0
        for number, file in enumerate(files, 1):
            shard.append(replace(file, path=file.path.absolute()))
            states.append(state := file_state(file.path))
            size += state[0]
            # Where a shard ends depends on the file's name, so a new file leaves the other shards as they are.
            ends_here = zlib.crc32(os.fsencode(file.path.name)) * SHARD_BYTES < state[0] << 32
            if ends_here or size >= 4 * SHARD_BYTES or number == len(files):
                task = shard, options, settings, resolving
                yield Read(self.named("parquet", CATALOG.names, SKELETON.names, states, *task), size, *task)
                shard, states, size = [], [], 0


def is_result(file: InputFile, out: Path) -> bool:
    """A run may be repeated with its output inside an input folder."""
    return (
        not file.named and any(map(file.path.match, TABLES)) and file.path.parent.resolve() == out.resolve()
    )


@contextmanager
def open_work(out: Path, workers: Workers) -> Iterator[Work]:
    """Steps that this run did not need are cleared away if it ends well."""
    folder = out.resolve() / WORK_FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / "lock", blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise VerbmotifError(
            f"another run is writing to {out}: wait for it, or choose another --out"
        ) from None
    try:
        yield (work := Work(folder, workers))
        work.clear()
    finally:
        lock.release()
