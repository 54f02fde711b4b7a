"""Fuzz one of our parsers with atheris, which is no dependency of the project: pip install atheris.

    python tests/fuzz.py conllu --seconds 150
    python tests/fuzz.py conllu crash-...         # run a saved input again

Bad input may give our own error and nothing else. A document that a reader accepts must go into tables, and
come back from the GraphML writer as it was. tests/loaders/formats/test_mutations.py runs the same checks on seeded
mutations.
"""

import argparse
import bz2
import gzip
import io
import lzma
import random
import re
import sys
import tarfile
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import reader_samples as samples

from verbmotif.graph.chains import are_chains
from verbmotif.graph.document import Document
from verbmotif.graph.tables import to_tables
from verbmotif.loaders.formats.conllu.writer import corefud_bytes
from verbmotif.loaders.formats.detection import reader
from verbmotif.loaders.formats.graphml.plain_writer import plain_graphml_bytes
from verbmotif.loaders.formats.graphml.reader import parse_graphml
from verbmotif.loaders.formats.graphml.writer import graphml_bytes
from verbmotif.loaders.inputs import documents_of
from verbmotif.loaders.reading import ReadOptions, ReadReport, Source
from verbmotif.loaders.sources.decoding import read_blocks
from verbmotif.loaders.syntax.pieces import RawText
from verbmotif.motifs.search.notation import parse_pattern, parse_slot, write_verb
from verbmotif.support.errors import InputError, VerbmotifError

# Without a model, a CoNLL file that has lost its trees is refused, which is much quicker than parsing it.
NO_MODEL = "none"
CHECKED = set()


class Target(NamedTuple):
    check: Callable[[bytes], bool]  # whether the input was accepted
    seeds: Callable[[], list[str | bytes]]


@cache
def scratch():
    return tempfile.TemporaryDirectory()


class Trickle(io.RawIOBase):
    """After a start long enough to show the encoding, a few bytes at a time."""

    def __init__(self, content, step):
        self.content, self.step = io.BytesIO(content), step

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.content.readinto(buffer[: self.step if self.content.tell() else 200])


def read(read_source, content, options, step=1 << 16, sibling=None):
    """The documents, failures and warnings."""
    source = Source("in", "in", io.BufferedReader(Trickle(content, step)), lambda name: sibling)
    report, documents = ReadReport(), []
    try:
        for piece in read_source(source, options, report):
            if isinstance(piece, RawText) and options.spacy_model == NO_MODEL:
                documents.append(piece)
                continue
            for document in documents_of([piece], options, report):
                documents.append(replace(document, doc_id=str(document.doc_id)))
    except InputError as error:
        report.fail(error)
    assert documents or report.failures, "nothing was read, and nothing reported"
    return documents, [str(failure) for failure in report.failures], report.warnings


def check_documents(documents):
    path = Path(scratch().name, "document")
    for document in documents:
        # Many mutations change nothing in the document.
        if (digest := hash(repr(document))) in CHECKED:
            continue
        CHECKED.add(digest)
        assert are_chains(document.edges) and are_chains(document.predicted)
        to_tables([document])
        for write in plain_graphml_bytes, corefud_bytes:
            with suppress(VerbmotifError):
                write(document)
        try:
            path.write_bytes(graphml_bytes(document))
        except VerbmotifError:
            continue
        again, failures, _ = read(reader("graphml"), path.read_bytes(), ReadOptions())
        # As text, because NaN differs from itself.
        assert (repr(again), failures) == (repr([document]), [])
    return bool(documents)


def options_for(content, model=NO_MODEL):
    arguments = "propagated" if len(content) % 2 else "basic"
    return ReadOptions(arguments=arguments, mentions=True, spacy_model=model)


def check_reader(name, content):
    """Where a block of the file ends must not matter."""
    results = [read(reader(name), content, options_for(content), step) for step in (1 << 16, 61)]
    (documents, failures, _), (trickled, failed, _) = results
    assert bool(failures) == bool(failed) and (failures or documents == trickled)
    return check_documents(documents)


def check_graphml(content):
    def full_reader(source, options, report):
        return parse_graphml(source, read_blocks(source), report)

    skimmed, parsed = (read(how, content, ReadOptions()) for how in (reader("graphml"), full_reader))
    # The parser alone gives up at broken XML.
    if re.search("XML|never expanded|not .* text|NUL", str(parsed[1])):
        assert skimmed[1]
    else:
        assert repr(skimmed) == repr(parsed)
    return check_documents(parsed[0])


def check_gigaword(content):
    options = options_for(content, "en_core_web_sm")
    return check_documents(read(reader("gigaword"), content, options)[0])


def check_table(name, content):
    """The parser is left out: what counts is the rows, and that their other columns survive."""
    pieces = read(reader(name), content, options_for(content))[0]
    return check_documents([Document(raw.doc_id, False, raw.genre, extra=raw.extra) for raw in pieces])


def check_ontonotes(content):
    parse, _, coref = content.partition(b"\f")
    return check_documents(read(reader("ontonotes"), parse, options_for(content), sibling=coref or None)[0])


def check_ace(content):
    apf, _, sgm = content.partition(b"\f")
    return check_documents(read(reader("ace"), apf, options_for(content, "en_core_web_sm"), sibling=sgm)[0])


def check_file(content):
    """Archives and the detection of formats."""
    content = bytearray(content)
    # No mutation of a tar header would get past its checksum.
    for start in range(0, len(content) - 511, tarfile.BLOCKSIZE):
        if content[start + 257 : start + 262] == b"ustar":
            checksum = tarfile.calc_chksums(content[start : start + 512])[0]
            content[start + 148 : start + 156] = b"%06o\0 " % checksum
    path = Path(scratch().name, "input")
    path.write_bytes(content)
    return check_documents(samples.read(path, spacy_model=NO_MODEL)[0])


def check_notation(content):
    lemma, text = content.decode(errors="replace"), content.decode(errors="surrogateescape")
    assert parse_slot(write_verb(lemma, role="D")) == (lemma, "D")
    with suppress(VerbmotifError):
        parse_slot(text)
    try:
        pattern = parse_pattern(text)
    except VerbmotifError:
        return False
    assert pattern.is_thread or pattern.structures
    for verb in pattern.verbs:
        "".join(verb.lemmas).encode()
    return True


SENTENCES = [
    "The/DT/2/det/(e1-person-2 man/NN/6/nsubj:pass/e1) who/WP/4/nsubj ran=run/VBD/2/acl:relcl was=be/VBD/6/aux:pass "
    "seen=see/VBN/0/root by/IN/8/case Zoë/NNP/6/obl/(e2) and/CC/10/cc held=hold/VBN/6/conj",
    "She/PRP/2/nsubj/(e2)(e3[1/2]) told=tell/VBD/0/root him/PRP/2/iobj/(e1)(e3[2/2]) not/RB/5/advmod go/VB/2/xcomp",
]
STANFORD = "He/PRP/3/nsubjpass was=be/VBD/3/auxpass bitten/VBN/0/root by/IN/3/prep it/PRP/4/pobj"
CHAINS = [[(1, 1, 3, 2), (2, 3, 4, 3), (3, 1, 2, 1)], [(1, 8, 9, 8), (2, 1, 2, 1)]]
TREES = [
    "(S (NP (NP (DT The/[1) (NN man)) (SBAR (WHNP (WP who)) (S (NP (PRP I)) (VP (VBD saw/1]))))) "
    "(VP (VBD was) (VP (VBN held) (PP (IN by) (NP (NNS cats/[2) (CC and) (NNS dogs/2]))))) (. .))",
    "(SBARQ (WHNP (WP What)) (SQ (VBD did) (NP (PRP he/[1])) (VP (VB ask) (NP (PRP them/[2])) "
    "(S (VP (TO to) (VP (VB give) (PRT (RP up))))))))",
    "(S (S (NP (EX There)) (VP (VBZ is) (NP (NN tea)))) (, ,) (SBAR (WHNP (WP what)) (S (VP (VBZ helps)))) "
    "(VP (VBZ seems) (ADJP (JJ odd) (SBAR (IN that) (S (NP (NN today)) (VP (MD may)))))))",
]
ROLES = ["(PERSON) * * *", "(ARG0*) (V*) (ARG1* *)"]


def conllu_seeds():
    plain = samples.conllu(*SENTENCES)
    rich = plain.replace("nsubj\t_", "nsubj\t2:nsubj|5:nsubj:xsubj|1:ref").replace(
        "\n\n1\t", "\n10.1\t_\t_\t_\t_\t_\t_\t_\t_\tEntity=(e4)\n\n# speaker = Al\n1-2" + "\t_" * 9 + "\n1\t"
    )
    return [plain, rich + samples.STORY["a.conllu"], samples.conllu(*SENTENCES, header="")]


def conll2012_seeds():
    with_roles = [
        samples.conll2012(tree, columns=ROLES)
        for tree in (
            "(S (NP (NNP Al/[1])) (VP (VBD fed) (NP (DT the) (NN cat))))",
            "(S (XX Al) (VERB fed=feed) (XX the) (XX cat/[1]))",
        )
    ]
    return [*map(samples.conll2012, TREES), samples.conll2012(TREES[0], masked=True), "".join(with_roles)]


def graphml_seeds():
    path = Path(scratch().name, "seed")
    seeds = []
    for mentions in False, True:
        path.write_text(samples.conllu(samples.ARRIVED, samples.SMILED), encoding="utf-8")
        path.write_bytes(graphml_bytes(samples.read(path, mentions=mentions)[0][0]))
        seeds.append(path.read_text(encoding="utf-8"))
    plain = seeds[0]
    graph = plain[plain.index("<graph ") : plain.index("</graphml>")]
    key = '<key id="x" attr.name="weight" attr.type="double"><default>1.5</default></key>'
    return [
        *seeds,
        plain.replace(graph, graph * 2),
        plain.replace("<graph ", f"{key}<graph ").replace(
            "</edge>", '<data key="probability">.5</data></edge>'
        ),
    ]


def file_seeds():
    story = {name: text.encode() for name, text in samples.STORY.items()}
    members = {"train/a.conllu": story["a.conllu"], "é" * 60 + "/a.gold_conll": story["a.gold_conll"]}
    members |= {"adj/a.sgm": b"<DOC></DOC>", "adj/a.apf.xml": b"<source_file><document/></source_file>"}
    tar = samples.tarred(members).rstrip(b"\0") + bytes(1536)
    packed = [compress(story["a.conllu"]) for compress in (gzip.compress, bz2.compress, lzma.compress)]
    marked = [
        samples.STORY["corenlp.xml"].encode("utf-16"),
        b'<?xml version="1.0" encoding="cp1252"?><FILE/>',
    ]
    nested = samples.zipped({"a.tgz": gzip.compress(tar, mtime=0)})
    return [tar, samples.zipped(members), nested, *packed, *marked, *story.values()]


JSON_ROW = '{"id": 1, "text": "Al left.", "clusters": [[[0, 2]]], "year": 1.5, "by": {"a": [null]}}\n'

TARGETS = {
    "graphml": Target(check_graphml, graphml_seeds),
    "conllu": Target(partial(check_reader, "conllu"), conllu_seeds),
    "conll2012": Target(partial(check_reader, "conll2012"), conll2012_seeds),
    "ontonotes": Target(check_ontonotes, lambda: [f"{samples.PARSE}\f{samples.COREF}", f"{samples.PARSE}\f"]),
    "corenlp-xml": Target(
        partial(check_reader, "corenlp-xml"),
        lambda: [
            samples.corenlp_xml(*SENTENCES, STANFORD, chains=CHAINS),
            '<!DOCTYPE root SYSTEM "a.dtd" [<!-- c -->]>' + samples.corenlp_xml(STANFORD, dialect="old"),
        ],
    ),
    "corenlp-json": Target(
        partial(check_reader, "corenlp-json"),
        lambda: [
            samples.corenlp_json(*SENTENCES, STANFORD, chains=CHAINS, indent=None, docId="d"),
            f"[{samples.STORY['a.json']},{samples.corenlp_json(STANFORD, indent=None)}]",
        ],
    ),
    "agiga": Target(
        partial(check_reader, "agiga"),
        lambda: [
            samples.STORY["agiga.xml"].replace(
                "</FILE>", samples.agiga_doc("e", "advis", STANFORD) + "</FILE>"
            ),
            samples.agiga_doc("d", "story", *SENTENCES, STANFORD, chains=CHAINS),
        ],
    ),
    "gigaword": Target(
        check_gigaword,
        lambda: ['<DOC id="a" type="story">\n<TEXT>\n<P>\nAl &AMP; I left.\n</P>\n</TEXT>\n</DOC>\n' * 2],
    ),
    "ace": Target(
        check_ace, lambda: [f"{samples.ace(samples.ACE_TEXT, samples.ACE_ENTITIES)}\f{samples.ACE_TEXT}"]
    ),
    "json": Target(partial(check_table, "json"), lambda: [JSON_ROW * 3, f"[{JSON_ROW},{JSON_ROW}]"]),
    "csv": Target(
        partial(check_table, "csv"),
        lambda: [
            'id,text,year\n1,"Al, ""Bo""\nleft.",1999\n2,Cy left.,0.5\n',
            "sep=;\nTitle\nID;Text\n;\n1;Al left.\n",
        ],
    ),
    "files": Target(check_file, file_seeds),
    "notation": Target(
        check_notation,
        lambda: ["arrest[SD].D < *.S < give up", 'a|"b.\\u00e9", c, d: fan_in', "a, b, c: b.S>a.S c.D>b.S"],
    ),
}

PIECES = [
    *" \n\r\t\0\1\x85\xa0\u0301\ufeff\ufffe<>&\"'()[]{}*|-_:,=#012²",
    *[
        "",
        "-1",
        "99",
        "1" * 30,
        "1e999",
        "nan",
        "null",
        "\\ud800",
        "&amp;",
        "&#13;",
        "&e;",
        "]]>",
        "<!-- c -->",
    ],
    *[
        "<![CDATA[x]]>",
        "<a/>",
        ' xml:space="preserve"',
        "root",
        "conj",
        "VBN",
        "(S",
        "(VP",
        "(NP",
        "(SBAR",
        "be",
    ],
]
_CUTS = [rb"(?<=\n)", rb"(?<=>)", rb'(?<=[>"\s])|(?=[<"\s])', rb"\b"]


def seeds(target):
    return [seed.encode() if isinstance(seed, str) else seed for seed in TARGETS[target].seeds()]


def mutate(content, rng):
    """Move, copy or replace a line, tag or word. Changing single bytes seldom leaves a file readable."""
    pieces = re.split(rng.choice(_CUTS), content)
    here, there = rng.randrange(len(pieces)), rng.randrange(len(pieces))
    change = rng.choice(["insert", "replace", "copy", "overwrite", "swap", "like"])
    if change == "swap":
        pieces[here], pieces[there] = pieces[there], pieces[here]
    elif change == "like":
        kind = _kind(pieces[here])
        pieces[here] = rng.choice([piece for piece in pieces if _kind(piece) == kind])
    else:
        new = pieces[there] if change in ("copy", "overwrite") else rng.choice(PIECES).encode()
        pieces[here : here + (change in ("replace", "overwrite"))] = [new]
    return b"".join(pieces)


def _kind(piece):
    return piece.isdigit(), piece.isupper(), piece.islower()


def main():
    import atheris

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("saved", nargs="*", help="inputs to run again, in place of fuzzing")
    parser.add_argument("--seconds", type=int, default=150)
    arguments = parser.parse_args()
    check = TARGETS[arguments.target].check
    corpus = Path(scratch().name, "corpus")
    corpus.mkdir()
    for number, seed in enumerate(seeds(arguments.target)):
        # This also imports the reader, which is then there to be instrumented.
        check(seed)
        (corpus / str(number)).write_bytes(seed)
    for name, module in list(sys.modules.items()):
        if name.startswith(("verbmotif.loaders.", "verbmotif.motifs.search.notation")) or name in (
            "tarfile",
            "zipfile",
        ):
            for value in vars(module).values():
                for function in vars(value).values() if isinstance(value, type) else [value]:
                    if hasattr(function, "__code__") and function.__module__ == name:
                        atheris.instrument_func(function)

    def mutator(content, max_size, seed):
        rng = random.Random(seed)
        return (mutate(content, rng) if rng.random() < 0.6 else atheris.Mutate(content, max_size))[:max_size]

    flags = [f"-max_total_time={arguments.seconds}", "-timeout=10", "-max_len=12000", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], *flags, *(arguments.saved or [str(corpus)])], check, custom_mutator=mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
