"""What resolving costs beside reading and parsing the same texts, and how whole the commonest names' chains are.

python benchmarks/resolving_cost.py TEXT... [--model encoder]
"""

import argparse
import time
from collections import Counter

import verbmotif
from verbmotif.graph.chains import entities
from verbmotif.learning.resolver.prediction import open_predictor
from verbmotif.learning.resolver.resolving import resolve_documents
from verbmotif.loaders.inputs import list_files, read_file
from verbmotif.loaders.reading import ReadOptions, ReadReport


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+")
    parser.add_argument("--model", default="bundled")
    arguments = parser.parse_args()
    model = verbmotif.Model.load(arguments.model)
    # Opening an encoder is paid once, however long the texts are.
    with open_predictor(model):
        start = time.process_time()
    read = [d for file in list_files(arguments.texts) for d in read_file(file, ReadOptions(), ReadReport())]
    parsed = time.process_time()
    documents = [d for resolved in resolve_documents(read, model) for d in resolved.documents]
    resolving, tokens = time.process_time() - parsed, sum(len(d.text.split()) for d in documents)
    print(f"{tokens} tokens: {parsed - start:.1f} s of CPU time to parse, and {resolving:.1f} s to resolve")
    for document in documents[:10]:
        ports = document.ports
        chains = entities(len(ports), document.predicted)
        for name, count in Counter(port.tok for port in ports if port.upos == "PROPN").most_common(2):
            own = Counter(chain for port, chain in zip(ports, chains, strict=True) if port.tok == name)
            print(f"{document.doc_id}: {max(own.values())} of {count} ports on {name!r} are in one chain")


if __name__ == "__main__":
    main()
