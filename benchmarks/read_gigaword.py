"""Peak memory of reading a generated Annotated Gigaword file, beside that of one a hundredth its size.

python benchmarks/read_gigaword.py [MEGABYTES]      uncompressed; the default is 1024
"""

import gzip
import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import verbmotif

SENTENCES = 20
# Tag, head and label of "the N V the N in the N ."
SHAPE = [
    ("DT", 2, "det"),
    ("NN", 3, "nsubj"),
    ("VBD", 0, "root"),
    ("DT", 5, "det"),
    ("NN", 3, "dobj"),
    ("IN", 3, "prep"),
    ("DT", 8, "det"),
    ("NN", 6, "pobj"),
]
DEPENDENCIES = "".join(
    f'<dep type="{label}">\n<governor>{head}</governor>\n<dependent>{number}</dependent>\n</dep>\n'
    for number, (_, head, label) in enumerate(SHAPE, 1)
)
GRAPHS = "".join(
    f"<{kind}-dependencies>\n{DEPENDENCIES}</{kind}-dependencies>\n"
    for kind in ("basic", "collapsed", "collapsed-ccprocessed")
)


def document(number, rng):
    text = f'<DOC id="NYT_ENG_{number}" type="story">\n<sentences>\n'
    for sentence in range(1, SENTENCES + 1):
        text += f'<sentence id="{sentence}">\n<tokens>\n'
        for place, (tag, _, _) in enumerate(SHAPE, 1):
            word = f"w{rng.randrange(100_000)}"
            text += (
                f'<token id="{place}">\n<word>{word}</word>\n<lemma>{word}</lemma>\n'
                f"<CharacterOffsetBegin>{place}</CharacterOffsetBegin>\n"
                f"<CharacterOffsetEnd>{place + 1}</CharacterOffsetEnd>\n<POS>{tag}</POS>\n<NER>O</NER>\n</token>\n"
            )
        text += f"</tokens>\n{GRAPHS}</sentence>\n"
    mentions = "".join(
        f"<mention><sentence>{sentence}</sentence><start>1</start><end>3</end><head>2</head></mention>\n"
        for sentence in range(1, SENTENCES + 1)
    )
    return f"{text}</sentences>\n<coreferences><coreference>{mentions}</coreference></coreferences>\n</DOC>\n"


def generate(path, size):
    rng = random.Random(0)
    count = 0
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.write(b'<FILE id="generated">\n')
        while file.tell() < size:
            file.write(document(count, rng).encode())
            count += 1
        file.write(b"</FILE>\n")
    return count


def measure(path):
    """Edges, seconds and peak megabytes, in a process of its own."""
    start = time.perf_counter()
    edges = sum(len(document.edges) for document in verbmotif.read(path))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return edges, time.perf_counter() - start, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def main():
    megabytes = int(sys.argv[1]) if len(sys.argv) > 1 else 1024
    peaks = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "generated.xml.gz")
        for size in megabytes / 100, megabytes:
            documents = generate(path, size * (1 << 20))
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                edges, seconds, peak = pool.submit(measure, path).result()
            assert edges == documents * (SENTENCES - 1)
            print(f"{size:7.0f} MB, {documents:,} documents: {seconds:.0f} s, peak {peak:.0f} MB")
            peaks.append(peak)
    print(f"100 times the input takes {peaks[1] / peaks[0]:.2f} times the memory")


if __name__ == "__main__":
    main()
