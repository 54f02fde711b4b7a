"""Run Stanford CoreNLP on a corpus's tokens and sentences, as the other system of `verbmotif experiment`.

python benchmarks/corenlp.py INPUT OUT      then: verbmotif load OUT --corpus corenlp

Tags, trees and coreference are CoreNLP's own. The resolver is dcoref, the sieve that Arnold (2014) describes.
It is given no speakers. The first run fetches 500 MB through Maven. Documents that OUT already has are not run again.
"""

import argparse
import os
import resource
import subprocess
import time
from pathlib import Path
from urllib.parse import quote

import verbmotif
from verbmotif.graph.neo4j.maven import jars, java
from verbmotif.support.files import scratch_folder

ARTIFACT = "edu.stanford.nlp:stanford-corenlp:4.5.10"
PROPERTIES = {
    "annotators": "tokenize,ssplit,pos,lemma,ner,parse,dcoref",
    "tokenize.whitespace": "true",
    "ssplit.eolonly": "true",
    # dcoref knows the coarse types only, and needs no dates.
    "ner.applyFineGrained": "false",
    "ner.useSUTime": "false",
    # The parser's time grows with the cube of a sentence's length.
    "parse.maxlen": "100",
    "outputFormat": "json",
}
# Trees alone, converted from constituents to Stanford's original labels, as in Annotated Gigaword.
STANFORD_TREES = PROPERTIES | {
    "annotators": "tokenize,ssplit,pos,lemma,parse",
    "parse.originalDependencies": "true",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("input", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    documents = list(verbmotif.read(arguments.input, arguments="basic"))
    if textless := [document.doc_id for document in documents if not document.text]:
        raise SystemExit(f"{textless[0]} has no text: give a format that has tokens, such as CoNLL-U")
    annotate(documents, arguments.out, PROPERTIES)


def annotate(documents, out, properties):
    """The JSON file of each document."""
    out = out.resolve()
    # CoreNLP names a document after its file.
    texts = {quote(document.doc_id, safe=""): document.text for document in documents}
    due = {name: text for name, text in texts.items() if not (out / f"{name}.json").exists()}
    if due:
        out.mkdir(parents=True, exist_ok=True)
        run(due, out, properties)
    return [out / f"{name}.json" for name in texts]


def run(texts, out, properties):
    classes = os.pathsep.join(f"{jars(artifact)}/*" for artifact in (ARTIFACT, f"{ARTIFACT}:models"))
    options = [part for name, value in properties.items() for part in (f"-{name}", value)]
    with scratch_folder(out.parent) as work:
        Path(work, "texts").mkdir()
        for name, text in texts.items():
            Path(work, "texts", name).write_text(text, encoding="utf-8")
        Path(work, "list").write_text("".join(f"texts/{name}\n" for name in texts))
        command = [
            java(),
            "-Xmx5g",
            "-XX:+UseSerialGC",
            "-cp",
            classes,
            "edu.stanford.nlp.pipeline.StanfordCoreNLP",
        ]
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime, time.perf_counter()
        subprocess.run(
            [*command, *options, "-fileList", "list", "-outputDirectory", "json"], cwd=work, check=True
        )
        for path in Path(work, "json").iterdir():
            path.replace(out / path.name)
    cpu = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    print(f"{len(texts)} documents in {time.perf_counter() - start:.0f} s, {cpu:.0f} s of CPU")


if __name__ == "__main__":
    main()
