"""How well the rules recover what gold dependencies give: from spaCy's trees, from constituents, and by rule.

python benchmarks/conversion_accuracy.py [DATA]      DATA holds ontogum/ and conll2012/
"""

import re
import sys
import tempfile
from pathlib import Path

import verbmotif

DATA = Path(__file__).parents[2] / "shared" / "data"


def read(path, arguments="basic", **options):
    return list(verbmotif.read(path, arguments=arguments, **options))


def port_keys(document):
    """Each port as its document, its verb's token and its role."""
    name = document.doc_id.removesuffix(".000")
    return [
        (name, verb.sent_idx, verb.tok_idx, port.gram_fct) for verb in document.verbs for port in verb.ports
    ]


def ports(documents):
    return {key for document in documents for key in port_keys(document)}


def edges(documents):
    found = set()
    for document in documents:
        keys = port_keys(document)
        found |= {(keys[edge.source], keys[edge.target]) for edge in document.edges}
    return found


def added_ports(documents):
    """The ports that propagation adds or moves, each with its token."""
    return {
        (*key, port.tok_idx)
        for document in documents
        for key, port in zip(port_keys(document), document.ports, strict=True)
        if port.propagated
    }


def scores(found, gold):
    right = len(found & gold)
    return {
        "precision": right / len(found),
        "recall": right / len(gold),
        "f1": 2 * right / (len(found) + len(gold)),
    }


def compared(found, gold):
    return {"ports": scores(ports(found), ports(gold)), "edges": scores(edges(found), edges(gold))}


def constituent_scores(data):
    return compared(read(data / "conll2012" / "dev"), read(data / "ontogum" / "dev"))


def parser_scores(folder):
    """The default arguments from spaCy's trees, against those from the gold trees."""
    return compared(read(folder, None, reparse=True), read(folder, None))


def propagated_by_rule(folder):
    """The folder's documents, read with their DEPS column blanked."""
    with tempfile.TemporaryDirectory() as blanked:
        for path in folder.glob("*.conllu"):
            text = re.sub(r"(?m)^((?:[^\t\n]*\t){8})[^\t\n]*", r"\1_", path.read_text(encoding="utf-8"))
            Path(blanked, path.name).write_text(text, encoding="utf-8")
        return read(blanked, arguments="propagated")


def propagation_scores(folder):
    return scores(added_ports(propagated_by_rule(folder)), added_ports(read(folder, arguments="propagated")))


def main():
    data = Path(sys.argv[1]) if len(sys.argv) > 1 else DATA
    rows = {f"spaCy, dev {name}": row for name, row in parser_scores(data / "ontogum" / "dev").items()}
    rows |= {f"constituents, dev {name}": row for name, row in constituent_scores(data).items()}
    rows |= {f"propagation, {part}": propagation_scores(data / "ontogum" / part) for part in ("train", "dev")}
    for name, row in rows.items():
        print(f"{name:26}", *(f"{key} {value:.3f}" for key, value in row.items()))


if __name__ == "__main__":
    main()
