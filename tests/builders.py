"""Documents for tests."""

import random
from dataclasses import replace

from verbmotif.api.graph import store_of
from verbmotif.graph.attributes import attributes
from verbmotif.graph.chains import chain_edges
from verbmotif.graph.document import Document, Edge, Mention, Port, Verb
from verbmotif.loaders.formats.graphml.writer import graphml_bytes
from verbmotif.loaders.ingest import add_documents
from verbmotif.loaders.pipeline.listing import Origin
from verbmotif.loaders.pipeline.running import Pipeline
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.sources.file_names import FileStems
from verbmotif.loaders.target_corpus import TargetCorpus
from verbmotif.support.workers import Workers


def story(doc_id, *clauses, **fields):
    """A sentence for each clause such as "arrest S:police D:thief#1". Ports with one #tag corefer."""
    verbs, entities, lines = [], [], []
    for sentence, clause in enumerate(clauses):
        lemma, *arguments = clause.split()
        verbs.append(Verb(lemma, tok=lemma, sent_idx=sentence, tok_idx=0))
        for place, argument in enumerate(arguments, 1):
            word, _, tag = argument[2:].partition("#")
            verbs[-1].ports.append(Port(argument[0], tok=word, lemma=word, tok_idx=place))
            entities.append(tag or None)
        lines.append(" ".join([lemma, *(port.tok for port in verbs[-1].ports)]))
    return Document(doc_id, text="\n".join(lines), verbs=verbs, edges=chain_edges(entities), **fields)


def random_stories(seed, count=25):
    """Few lemmas and entities, so that motifs recur, verbs share several links and edges stay within a verb."""
    rng = random.Random(seed)
    documents = []
    for number in range(count):
        clauses, entities = [], rng.choice([2, 4, 9])
        for _ in range(rng.choice([0, 1, 2, 8, 16, 30])):
            roles = rng.choice(["", "S", "S", "D", "SD", "DS", "SD", "SID", "SDD"])
            ports = [
                f"{role}:{rng.choice(['I', 'you', 'it', 'dog'])}#{rng.choice(['', *map(str, range(entities))])}"
                for role in roles
            ]
            clauses.append(" ".join([rng.choice(["give", "Give", "see", "e.g.S"]), *ports]))
        documents.append(story(f"story-{seed}-{number}", *clauses, genre=rng.choice(["news", "talk"])))
        for verb in documents[-1].verbs:
            verb.particle = rng.choice(["", "", "up"])
    for number, verb in enumerate(verb for document in documents for verb in document.verbs):
        verb.negated = number % 7 == 0
    return documents


def with_predictions(documents, **fields):
    """Chains that have nothing to do with the annotated ones, with a few probabilities that thresholds can hit."""
    rng, resolved = random.Random(0), []
    for document in documents:
        edges = chain_edges([rng.choice([None, 0, 0, 1, 2]) for _ in document.ports])
        edges = [replace(edge, probability=rng.choice([None, 0.1, 0.3, 0.7, 0.9])) for edge in edges]
        resolved.append(replace(document, predicted=edges, resolver="test", **fields))
    return resolved


def put(graph, documents, corpus="default"):
    """Load documents without going through files."""
    pipeline = Pipeline(ReadOptions(), Workers(), ReadReport())
    bundles = pipeline.run((Origin("memory"), document) for document in documents)
    with store_of(graph).writing():
        return add_documents(TargetCorpus(store_of(graph), corpus), bundles, pipeline, None, replace=True)


def awkward_document():
    """Every field set, and text that would break out of XML, CSV or Cypher if it could."""
    nasty = '\'}) <script> "a,b" \\ $x ]]> &amp; \N{LATIN SMALL LETTER E WITH ACUTE}\N{GRINNING FACE}'
    document = story("../bc/" + nasty, "see S:she#1 D:it", "go", "tell I:her#1 D:that", genre=nasty)

    def fill(part):
        values = {"string": nasty, "int": 7, "boolean": True, "list": ("a b", "c;d")}
        for attribute in attributes(type(part)):
            kept = {"gramFct", "docId", "arguments", "portSet", "predicate", "sentIdx", "probability"}
            if attribute.kind == "extra":
                part.extra = {"flag": True, "note": nasty, "rank": 3, "weight": 0.5}
            elif attribute.name not in kept:
                setattr(part, attribute.field, values[attribute.kind])
        return part

    document.predicted = [Edge(3, 1, probability=0.25)]
    document.mentions = [Mention(1, 0, 1, 1, 2)]
    for part in (document, document.verbs[0], document.ports[1], *document.edges, *document.mentions):
        fill(part)
    document.text = " padded\n\ntwo\tlines \r\n"
    return document


def write_files(documents, folder):
    folder.mkdir(parents=True, exist_ok=True)
    stems = FileStems()
    for document in documents:
        (folder / f"{stems.of(document.doc_id)}.graphml").write_bytes(graphml_bytes(document))
    return folder


def lives(seed=0, count=30, **fields):
    """Short annotated lives. Women marry thrice as often as men, and a few arguments stand alone."""
    rng, documents = random.Random(seed), []
    for number in range(count):
        female, surname = number % 2 == 0, f"Lee{'abcdefghij'[number // 10]}{'abcdefghij'[number % 10]}"
        own, other = ("she", "he") if female else ("he", "she")
        clauses = [f"bear D:{'Ann' if female else 'Tom'}_{surname}#1"]
        for _ in range(rng.randrange(15, 40)):
            verb = rng.choices(["marry", "write", "see", "win"], [3 if female else 1, 3, 3, 2])[0]
            objects = [
                "",
                "",
                f"D:{other}#2",
                "D:book#3",
                f"D:{other}",
                "D:Max_Roth",
                "D:Mrs._Holt",
                f"D:{own}#1",
            ]
            clauses.append(f"{verb} S:{rng.choice([f'{own}#1'] * 4 + [f'{other}#2'])} {rng.choice(objects)}")
        documents.append(
            with_names(story(f"life{number}", *clauses, extra={"year": 1900 + 3 * number}, **fields))
        )
        for verb in documents[-1].verbs:
            verb.modality = rng.choice(["actual"] * 5 + ["wished"])
    return documents


def with_names(document):
    """A word such as Ann_Lee becomes a person's name."""
    for port in document.ports:
        port.phrase, port.pos = port.tok.replace("_", " "), "PRP" if port.tok in ("he", "she") else "NN"
        if port.tok[0].isupper():
            port.pos, port.ner = "NNP", "PERSON"
            port.tok = port.lemma = port.tok.rpartition("_")[2]
    lines = (" ".join([verb.tok, *(port.tok for port in verb.ports)]) for verb in document.verbs)
    document.text = "\n".join(lines)
    return document
