"""The GraphML skimmer against the full reader, which it must beat by 1.5 times to earn its place.

python benchmarks/skimmer.py FOLDER...
"""

import sys
import time
from pathlib import Path

from verbmotif.loaders.formats.graphml.reader import parse_graphml, read_graphml
from verbmotif.loaders.inputs import documents_of
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_blocks


def full_reader(source, options, report):
    return parse_graphml(source, read_blocks(source), report)


def seconds(read, paths):
    start = time.process_time()
    for path in paths:
        with path.open("rb") as stream:
            pieces = read(Source(str(path), path.stem, stream), ReadOptions(), ReadReport())
            list(documents_of(pieces, ReadOptions(), ReadReport()))
    return time.process_time() - start


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        paths = sorted(Path(folder).rglob("*.graphml"))
        skimmed, parsed = (
            min(seconds(read, paths) for _ in range(3)) for read in (read_graphml, full_reader)
        )
        print(f"{folder}: {skimmed:.2f} s against {parsed:.2f} s, {parsed / skimmed:.1f} times as fast")
