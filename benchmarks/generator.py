"""A seeded corpus of any size with OntoGUM's shape: its document lengths, frames and link distances.

python benchmarks/generator.py FOLDER --verbs 2000000 [--format agiga] [--compress]
"""

import argparse
import gzip
import random
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path

from verbmotif.graph.chains import chain_edges
from verbmotif.graph.document import Document, Port, Verb

# Counted on OntoGUM's training partition.
_VERBS_PER_DOCUMENT = 82, 33
_FRAMES = {"S": 5390, "D": 4481, "SD": 4359, "ID": 93, "SI": 87, "SID": 84, "I": 73}
_DISTANCES = [2774, 1526, 755, 485, 299, 207, 200, 158, 110, 86, 75, 63, *[25] * 30]
# How often a port has an antecedent, a little above OntoGUM's rates since early ports can have none.
_LINKED = {"S": 0.58, "D": 0.21, "I": 0.33}
_SUBJECT_ANTECEDENTS = {"S": 0.85, "D": 0.3, "I": 0.6}
_PRONOUNS = ["I", "you", "we", "he", "she", "it", "they"]
_LABELS = {"S": "nsubj", "D": "obj", "I": "iobj"}


def documents(verbs: int, seed: int = 0) -> Iterator[Document]:
    """Documents with exactly `verbs` verbs in all. A smaller corpus is the start of a larger one."""
    number = 0
    while verbs > 0:
        rng = random.Random(f"{seed}-{number}")
        length = min(verbs, max(9, round(rng.gauss(*_VERBS_PER_DOCUMENT))))
        yield one_document(f"doc{seed}-{number:07d}", length, rng)
        verbs, number = verbs - length, number + 1


def _rank(rng: random.Random) -> int:
    """Zipf-Mandelbrot with no last rank, so the vocabulary keeps growing."""
    return int(20 * (rng.paretovariate(0.8) - 1))


def one_document(name: str, length: int, rng: random.Random) -> Document:
    frames = rng.choices(list(_FRAMES), list(_FRAMES.values()), k=length)
    distances = iter(rng.choices(range(1, 43), cum_weights=list(accumulate(_DISTANCES)), k=12 * length))
    verbs: list[Verb] = []
    entities: list[int] = []
    # For each verb, the ports that no later port points to yet.
    open_ports: list[list[tuple[int, Port]]] = []
    for idx, frame in enumerate(frames):
        repeated = verbs and rng.random() < 0.15
        lemma = rng.choice(verbs[-20:]).lemma if repeated else f"verb{_rank(rng)}"
        verb = Verb(lemma, f"{lemma}s", "VBZ", "active", "root", (), idx, int("S" in frame))
        open_ports.append([])
        for place, role in enumerate(frame):
            found = _antecedent(open_ports, role, distances, rng) if rng.random() < _LINKED[role] else None
            if found and rng.random() < 0.7:
                word = found[1].tok
            else:
                word = rng.choice(_PRONOUNS) if rng.random() < 0.4 else f"noun{_rank(rng)}"
            pos = "PRP" if word in _PRONOUNS else "NN"
            verb.ports.append(
                Port(role, word, word, pos, "O", _LABELS[role], 0 if role == "S" else place + 1)
            )
            entities.append(found[0] if found else len(entities))
            open_ports[-1].append((entities[-1], verb.ports[-1]))
        verbs.append(verb)
    edges = chain_edges(entities)
    for edge in edges:
        edge.coref_chain = entities[edge.source]
    return Document(name, verbs=verbs, edges=edges)


def _antecedent(
    open_ports: list[list[tuple[int, Port]]], role: str, distances: Iterator[int], rng: random.Random
) -> tuple[int, Port] | None:
    for distance in islice(distances, 4):
        if distance < len(open_ports) and (ports := open_ports[-1 - distance]):
            return ports.pop(0 if rng.random() < _SUBJECT_ANTECEDENTS[role] else -1)
    return None


_KEYS = {
    "graph": "docId",
    "node": "sentIdx tokIdx tok lemma pos verbRels stanfLabel voice",
    "port": "tokIdx tok lemma pos ner gramFct stanfLabel",
    "edge": "verbRel repres corefChain",
}
_HEADER = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    + "".join(
        f'<key id="{name}" for="{domain}" attr.name="{name}" '
        f'attr.type="{"int" if name.endswith(("Idx", "Chain")) else "string"}"/>\n'
        for domain, names in _KEYS.items()
        for name in names.split()
    )
)


def graphml(document: Document) -> str:
    """With the attributes of Arnold's appendix. Templates are enough, since generated words need no escaping."""
    name, ends = document.doc_id, []
    lines = [f'{_HEADER}<graph id="{name}" edgedefault="directed">\n  <data key="docId">{name}</data>']
    for idx, verb in enumerate(document.verbs):
        lines.append(f"""  <node id="n{idx}">
    <data key="sentIdx">{verb.sent_idx}</data>
    <data key="tokIdx">{verb.tok_idx}</data>
    <data key="tok">{verb.tok}</data>
    <data key="lemma">{verb.lemma}</data>
    <data key="pos">{verb.pos}</data>
    <data key="verbRels">[]</data>
    <data key="stanfLabel">{verb.stanf_label}</data>
    <data key="voice">{verb.voice}</data>""")
        for port in verb.ports:
            ends.append((f"n{idx}", f"p{port.gram_fct}{len(ends)}", port.tok))
            lines.append(f"""    <port name="{ends[-1][1]}">
      <data key="gramFct">{port.gram_fct}</data>
      <data key="tokIdx">{port.tok_idx}</data>
      <data key="tok">{port.tok}</data>
      <data key="lemma">{port.lemma}</data>
      <data key="pos">{port.pos}</data>
      <data key="ner">{port.ner}</data>
      <data key="stanfLabel">{port.stanf_label}</data>
    </port>""")
        lines.append("  </node>")
    for number, edge in enumerate(document.edges):
        (source, source_port, _), (target, target_port, word) = ends[edge.source], ends[edge.target]
        ports = f'sourceport="{source_port}" targetport="{target_port}"'
        lines.append(f"""  <edge id="e{number}" source="{source}" target="{target}" {ports}>
    <data key="verbRel">[noRel]</data>
    <data key="repres">{word}</data>
    <data key="corefChain">{edge.coref_chain}</data>
  </edge>""")
    return "\n".join(lines) + "\n</graph>\n</graphml>\n"


def agiga(document: Document) -> str:
    """A `<DOC>` of Annotated Gigaword, with a sentence for each verb."""
    sentences, mentions = [], []
    for number, verb in enumerate(document.verbs, 1):
        words: list[Port | Verb] = [*verb.ports]
        words.insert(head := int("S" in verb.frame), verb)
        tokens = "".join(
            f'<token id="{place}"><word>{word.tok}</word><lemma>{word.lemma}</lemma>'
            f"<POS>{word.pos}</POS><NER>O</NER></token>\n"
            for place, word in enumerate(words, 1)
        )
        dependencies = ""
        for place, word in enumerate(words, 1):
            label, governor = ("root", 0) if word is verb else (word.stanf_label, head + 1)
            dependencies += f'<dep type="{"dobj" if label == "obj" else label}">'
            dependencies += f"<governor>{governor}</governor><dependent>{place}</dependent></dep>\n"
            if word is not verb:
                span = f"<start>{place}</start><end>{place + 1}</end><head>{place}</head>"
                mentions.append(f"<mention><sentence>{number}</sentence>{span}</mention>\n")
        sentences.append(
            f'<sentence id="{number}"><tokens>\n{tokens}</tokens>'
            f"<basic-dependencies>\n{dependencies}</basic-dependencies></sentence>\n"
        )
    chains: dict[int | None, list[str]] = {}
    for edge in document.edges:
        chains.setdefault(edge.coref_chain, [mentions[edge.target]]).append(mentions[edge.source])
    coreferences = "".join(f"<coreference>\n{''.join(chain)}</coreference>\n" for chain in chains.values())
    return (
        f'<DOC id="{document.doc_id}" type="story">\n<sentences>\n{"".join(sentences)}</sentences>\n'
        f"<coreferences>\n{coreferences}</coreferences>\n</DOC>\n"
    )


def write_corpus(
    folder: Path, verbs: int, *, seed: int = 0, form: str = "graphml", compress: bool = False
) -> None:
    """GraphML has a file a document, and Annotated Gigaword one for every thousand. Subfolders hold a thousand."""
    stream, group = documents(verbs, seed), 0
    while thousand := list(islice(stream, 1000)):
        if form == "graphml":
            files = {f"{group:04d}/{document.doc_id}.graphml": graphml(document) for document in thousand}
        else:
            files = {f"{group:04d}.xml": f'<FILE id="{group}">\n{"".join(map(agiga, thousand))}</FILE>\n'}
        for name, text in files.items():
            path = folder / (f"{name}.gz" if compress else name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(gzip.compress(text.encode(), 1, mtime=0) if compress else text.encode())
        group += 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbs", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--format", dest="form", choices=["graphml", "agiga"], default="graphml")
    parser.add_argument("--compress", action="store_true")
    write_corpus(**vars(parser.parse_args()))
