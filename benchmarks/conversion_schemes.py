"""Whether another parser's trees give the graph of the gold trees. Words, sentences and chains are given.

python benchmarks/conversion_schemes.py spacy [FOLDER]                  FOLDER holds CoNLL-U, a document a file
python benchmarks/conversion_schemes.py corenlp [FOLDER] --cache DIR    Stanford's labels; see corenlp.py
"""

import argparse
import json
import tempfile
from itertools import repeat
from pathlib import Path

import corenlp
from conversion_accuracy import DATA, edges, ports, read, scores


def stanford_columns(path):
    """LEMMA to DEPS, for each token of a file of CoreNLP's."""
    for sentence in json.loads(path.read_text(encoding="utf-8"))["sentences"]:
        heads = {edge["dependent"]: edge for edge in sentence.get("basicDependencies", [])}
        for token in sentence["tokens"]:
            edge = heads.get(token["index"], {"governor": "_", "dep": "_"})
            yield [token["lemma"], "_", token["pos"], "_", str(edge["governor"]), edge["dep"], "_"]


def with_columns(path, columns):
    """The file's text, with these columns in place of its own lemmas, tags and trees."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n")]
    for row in rows:
        if len(row) == 10:
            row[2:9] = next(columns) if row[0].isdecimal() else ["_"] * 7
    return "\n".join("\t".join(row) for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parser", choices=["spacy", "corenlp"])
    parser.add_argument("folder", type=Path, nargs="?", default=DATA / "ontogum" / "dev")
    parser.add_argument("--cache", type=Path, default=Path("corenlp-trees"))
    arguments = parser.parse_args()
    paths = sorted(arguments.folder.glob("*.conllu"))
    gold = [document for path in paths for document in read(path)]
    if arguments.parser == "corenlp":
        columns = map(stanford_columns, corenlp.annotate(gold, arguments.cache, corenlp.STANFORD_TREES))
    else:
        # The reader parses a file that has no trees.
        columns = [repeat(["_"] * 7)] * len(paths)
    with tempfile.TemporaryDirectory() as folder:
        for path, given in zip(paths, columns, strict=True):
            Path(folder, path.name).write_text(with_columns(path, given), encoding="utf-8")
        found = read(folder)
    for keys in ports, edges:
        print(
            keys.__name__, *(f"{key} {value:.3f}" for key, value in scores(keys(found), keys(gold)).items())
        )


if __name__ == "__main__":
    main()
