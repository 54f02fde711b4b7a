"""The study's parts on time and memory. As a program, it is spaCy's bare pipeline on a folder of texts."""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


def neo4j(data, work):
    """All texts into a local server, whose counts must be those of `run`."""
    import pandas as pd
    from study_counts import KINDS

    import verbmotif

    os.environ["VERBMOTIF_NEO4J_HOME"], rows = str(work / "neo4j"), []
    server = verbmotif.LocalServer()
    try:
        with verbmotif.Graph(server.uri or server.start(port=0, heap="1g", page_cache="400m")) as graph:
            for kind in KINDS:
                start = time.monotonic()
                load, loaded = graph.load(work / kind, kind), time.monotonic()
                verbmotif.write_motifs(graph, table := work / f"neo4j-{kind}.parquet", kind)
                counted = time.monotonic()
                same = pd.read_parquet(table).equals(pd.read_parquet(work / kind / "motifs2.parquet"))
                rows.append((kind, load.added, loaded - start, counted - loaded, same))
    finally:
        server.stop()
    return pd.DataFrame(rows, columns=["kind", "added", "load_seconds", "count_seconds", "same_table"])


def sample(data, work):
    """Writes every tenth text of each kind into `sample`, and counts the words."""
    import pandas as pd
    from study_counts import KINDS

    from verbmotif.loaders.inputs import list_files, read_pieces
    from verbmotif.loaders.reading import ReadOptions, ReadReport

    (work / "sample").mkdir(exist_ok=True)
    rows = []
    for kind, name in KINDS.items():
        files = list_files([data / "texts" / name])
        texts = [raw.text for file in files for raw in read_pieces(file, ReadOptions(), ReadReport())]
        for number, text in enumerate(texts[::10]):
            (work / "sample" / f"{kind}-{number}.txt").write_text(text)
        rows.append((kind, *(sum(len(text.split()) for text in some) for some in (texts, texts[::10]))))
    return pd.DataFrame(rows, columns=["kind", "words", "in_tenth"])


def costs(data, work):
    import pandas as pd

    words = pd.read_csv(work / "sample.csv", index_col="kind")
    sizes = {**words["words"], **dict.fromkeys(("tenth", "bare"), words["in_tenth"].sum())}
    spent = (
        pd.read_json(work / "legs.jsonl", lines=True)
        .groupby("part")
        .agg({"cpu": "sum", "seconds": "sum", "mb": "max"})
    )
    table = spent.loc[list(sizes)].assign(words=sizes)
    table.loc["whole"] = table.loc[words.index].agg(
        {"cpu": "sum", "seconds": "sum", "mb": "max", "words": "sum"}
    )
    table["cpu_a_million"] = 1e6 * table["cpu"] / table["words"]
    return table.assign(against_bare=table["cpu_a_million"] / table["cpu_a_million"]["bare"]).reset_index()


def _parse(paths):
    """As a user would: by paragraph, with single spaces."""
    import spacy

    paragraphs = (" ".join(own.split()) for path in paths for own in path.read_text().split("\n\n"))
    for _ in spacy.load("en_core_web_sm").pipe(filter(None, paragraphs), batch_size=64):
        pass


if __name__ == "__main__":
    # On all cores, as `run` is.
    files, cores = sorted(Path(sys.argv[1]).iterdir(), key=lambda path: path.stat().st_size), os.cpu_count()
    with ProcessPoolExecutor(cores) as pool:
        list(pool.map(_parse, (files[first::cores] for first in range(cores))))
