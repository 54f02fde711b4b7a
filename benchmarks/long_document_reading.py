"""Whether one long document costs linear time in each reader and writer.

    python benchmarks/long_document_reading.py [--verbs 100000] [--parsed]

Each row gives the CPU seconds for a quarter of the verbs and for all, and their ratio: 4 is linear, and 16
quadratic. A long sentence grows with the document, and has the most tokens allowed at 100,000 verbs.
"""

import argparse
import gc
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import verbmotif
from verbmotif.graph.document import Document
from verbmotif.graph.tables import to_tables
from verbmotif.loaders.formats.conllu.writer import corefud_bytes
from verbmotif.loaders.formats.graphml.plain_writer import plain_graphml_bytes
from verbmotif.loaders.formats.graphml.writer import graphml_bytes
from verbmotif.loaders.reading import ARGUMENTS

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import reader_samples as samples

SHAPES = {
    "short": "sentences of two verbs, entities of ten mentions",
    "wide": "25 sentences of conjoined clauses, one entity with a mention for each verb",
    "deep": "25 sentences of nested clauses, one entity with a mention for each verb",
}
WRITERS: dict[str, Callable[[Document, Path], object]] = {
    "write tables": lambda document, path: to_tables([document]),
    "write CorefUD": lambda document, path: path.write_bytes(
        corefud_bytes(replace(document, predicted=document.edges))
    ),
    "write plain GraphML": lambda document, path: path.write_bytes(plain_graphml_bytes(document)),
    "write GraphML": lambda document, path: path.write_bytes(graphml_bytes(document)),
}
CLAUSE_TOKENS, CLAUSE_VERBS = 5, 2


def files(verbs: int, shape: str) -> Iterator[tuple[str, str]]:
    """The clause "He saw it, fed them" over and over, in each format with trees. "He" and "them" are mentions."""
    clauses = verbs // CLAUSE_VERBS
    per_sentence = 1 if shape == "short" else clauses // 25
    sentences, trees = [], []
    chains: dict[int, list[tuple[int, ...]]] = {}
    for number in range(clauses // per_sentence):
        entity = number // 5 if shape == "short" else 0
        words, parts = [], []
        for at in range(0, per_sentence * CLAUSE_TOKENS, CLAUSE_TOKENS):
            above = "0/root" if not at else "2/conj" if shape == "wide" else f"{at - 1}/ccomp"
            words.append(f"He/PRP/{at + 2}/nsubj/(e{entity}) saw=see/VBD/{above} it/PRP/{at + 2}/obj")
            words.append(f"fed=feed/VBD/{at + 2}/conj them/PRP/{at + 4}/obj/(e{entity})")
            parts.append(f"(S (NP (PRP He/[{entity}])) (VP (VP (VBD saw=see) (NP (PRP it)))")
            parts.append(f"(VP (VBD fed=feed) (NP (PRP them/[{entity}])))))")
            chains.setdefault(entity, []).extend((number + 1, n, n + 1, n) for n in (at + 1, at + 5))
        sentences.append(" ".join(words))
        trees.append(f"(S {''.join(parts)})")
    yield "conllu", samples.conllu(*sentences)
    # Constituents nest at most 300 deep.
    if shape != "deep":
        yield "conll2012", samples.conll2012(*trees)
    yield "corenlp-json", samples.corenlp_json(*sentences, chains=chains.values(), indent=None)
    yield "corenlp-xml", samples.corenlp_xml(*sentences, chains=chains.values())
    yield "agiga", samples.agiga_doc("d", "story", *sentences, chains=chains.values())


def unparsed_files(verbs: int) -> Iterator[tuple[str, str]]:
    """ACE's text is the Gigaword file, with one entity for every "He"."""
    sentence = "He slept. "
    yield "text", sentence * verbs
    yield "gigaword", f'<DOC id="d"><TEXT>{sentence * verbs}</TEXT></DOC>'
    starts = range(0, verbs * len(sentence), len(sentence))
    spans = (f'<charseq START="{start}" END="{start + 1}">He</charseq>' for start in starts)
    mentions = "".join(f"<entity_mention><extent>{span}</extent></entity_mention>\n" for span in spans)
    yield "ace", f"<source_file><document><entity>{mentions}</entity></document></source_file>"


def read(path: Path, verbs: int, arguments: str = "basic") -> tuple[float, Document]:
    gc.collect()
    start = time.process_time()
    documents = list(verbmotif.read(path, arguments=arguments, mentions=True))
    seconds = time.process_time() - start
    # A parser may miss a few verbs.
    if len(documents[0].verbs) < 0.99 * verbs or (documents[0].annotated and not documents[0].edges):
        raise SystemExit(f"{path.name} was not read in full")
    return seconds, documents[0]


def times(verbs: int, shape: str, folder: Path) -> dict[str, float]:
    seconds, path = {}, folder / "input"
    for name, content in files(verbs, shape):
        path.write_text(content, encoding="utf-8")
        for arguments in ARGUMENTS:
            seconds[f"{name}, {arguments}"] = read(path, verbs, arguments)[0]
    document = read(path, verbs, "propagated")[1]
    for name, write in WRITERS.items():
        start = time.process_time()
        write(document, path)
        seconds[name] = time.process_time() - start
    del document
    seconds["graphml"] = read(path, verbs)[0]
    return seconds


def parsed_times(verbs: int, folder: Path) -> dict[str, float]:
    paths = {"text": folder / "a.txt", "gigaword": folder / "a.gigaword", "ace": folder / "a.apf.xml"}
    for name, content in unparsed_files(verbs):
        paths[name].write_text(content, encoding="utf-8")
    (folder / "a.sgm").write_bytes(paths["gigaword"].read_bytes())
    return {name: read(path, verbs)[0] for name, path in paths.items()}


def compare(title: str, measure: Callable[[int], dict[str, float]], verbs: int) -> None:
    measure(100)  # for the imports
    quarter, whole = measure(verbs // 4), measure(verbs)
    print(f"\n{title}\n{'':26}{verbs // 4:9,}{verbs:9,}  ratio")
    for name, seconds in whole.items():
        print(f"{name:26}{quarter[name]:9.2f}{seconds:9.2f}{seconds / quarter[name]:7.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--verbs", type=int, default=100_000)
    parser.add_argument("--parsed", action="store_true", help="measure the formats that need spaCy instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.parsed:
            compare("through spaCy", lambda verbs: parsed_times(verbs, Path(folder)), arguments.verbs)
            return
        for shape, title in SHAPES.items():
            compare(
                f"{shape}: {title}",
                lambda verbs, shape=shape: times(verbs, shape, Path(folder)),
                arguments.verbs,
            )


if __name__ == "__main__":
    main()
