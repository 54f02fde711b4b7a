"""Tiny corpus files in each format, written from compact sentences."""

import io
import json
import re
import tarfile
import zipfile
from xml.sax.saxutils import escape, unescape

from verbmotif.loaders.inputs import documents_of, list_files, read_pieces
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.loaders.syntax.pieces import RawText

_UPOS = {"VB": "VERB", "NN": "NOUN", "PR": "PRON", "WP": "PRON", "WD": "PRON", "IN": "ADP", "DT": "DET"}


def read(path, **options):
    report = ReadReport()
    return list(read_inputs([path], ReadOptions(**options), report)), report


def unparsed(path, **options):
    """As `read`, but raw text stays as it is."""
    report, settings = ReadReport(), ReadOptions(**options)

    def pieces(file):
        for piece in read_pieces(file, settings, report):
            yield from [piece] if isinstance(piece, RawText) else documents_of([piece], settings, report)

    return [piece for file in list_files([path]) for piece in pieces(file)], report


def frames(document):
    """ "bite D:man S:dog" for each verb."""
    return [" ".join([v.lemma, *(f"{p.gram_fct}:{p.tok}" for p in v.ports)]) for v in document.verbs]


def links(document):
    ports = document.ports
    return [f"{ports[edge.source].tok}>{ports[edge.target].tok}" for edge in document.edges]


def _words(sentence):
    """Each word is form[=lemma]/tag/head/label[/brackets]."""
    for number, word in enumerate(sentence.split(), 1):
        form, tag, head, label, *brackets = word.split("/", 4)
        form, _, lemma = form.partition("=")
        yield number, form, lemma or form, tag, int(head), label, "".join(brackets)


def conllu(*sentences, header="# newdoc id = d\n# global.Entity = eid-etype-head-other\n"):
    text = header
    for sentence in sentences:
        for number, form, lemma, tag, head, label, brackets in _words(sentence):
            upos = "AUX" if label.startswith(("aux", "cop")) else _UPOS.get(tag[:2], "X")
            misc = f"Entity={brackets}" if brackets else "_"
            text += f"{number}\t{form}\t{lemma}\t{upos}\t{tag}\t_\t{head}\t{label}\t_\t{misc}\n"
        text += "\n"
    return text


def stanford_xml(sentences, chains, dialect):
    """The inside of a document. A chain is a list of (sentence, start, end, head)."""
    text = "<sentences>\n"
    for number, sentence in enumerate(sentences, 1):
        tokens = deps = ""
        for index, form, lemma, tag, head, label, _ in _words(sentence):
            tokens += f'<token id="{index}"><word>{escape(form)}</word><lemma>{escape(lemma)}</lemma>'
            tokens += f"<POS>{tag}</POS></token>\n"
            ends = f'<governor idx="{head}">w</governor><dependent idx="{index}">w</dependent>'
            if dialect == "agiga":
                ends = f"<governor>{head}</governor><dependent>{index}</dependent>"
            deps += f'<dep type="{label}">{ends}</dep>\n' if label != "none" else ""
        graph = f"<basic-dependencies>{deps}</basic-dependencies>"
        if dialect == "new":
            graph = f'<dependencies type="basic-dependencies">{deps}</dependencies>'
        text += f'<sentence id="{number}"><tokens>\n{tokens}</tokens>{graph}</sentence>\n'
    text += "</sentences>\n"
    mention = "<mention><sentence>{}</sentence><start>{}</start><end>{}</end><head>{}</head></mention>\n"
    if chains:
        tag = "coreferences" if dialect == "agiga" else "coreference"
        inner = (
            f"<coreference>{''.join(mention.format(*m) for m in chain)}</coreference>" for chain in chains
        )
        text += f"<{tag}>{''.join(inner)}</{tag}>\n"
    return text


def corenlp_xml(*sentences, chains=(), dialect="new"):
    return f"<root><document>\n{stanford_xml(sentences, chains, dialect)}</document></root>\n"


def agiga_doc(doc_id, doc_type, *sentences, chains=()):
    return f'<DOC id="{doc_id}" type="{doc_type}">\n{stanford_xml(sentences, chains, "agiga")}</DOC>\n'


def corenlp_json(*sentences, chains=(), indent=2, **others):
    keys = "sentNum", "startIndex", "endIndex", "headIndex"
    content = {
        "sentences": [
            {
                "index": number,
                "tokens": [
                    {"index": w[0], "word": w[1], "lemma": w[2], "pos": w[3]} for w in _words(sentence)
                ],
                "basicDependencies": [
                    {"dep": w[5], "governor": w[4], "dependent": w[0]} for w in _words(sentence)
                ],
            }
            for number, sentence in enumerate(sentences)
        ],
        "corefs": {
            str(n): [dict(zip(keys, m, strict=False)) for m in chain] for n, chain in enumerate(chains)
        },
    }
    return json.dumps(content | others, indent=indent, ensure_ascii=False) + "\n"


def conll2012(*trees, name="nw/a/00/a_0001", part="000", columns=None, masked=False):
    """Each tree is bracketed, with words as (TAG form[=lemma][/coreference]). `columns` go after the speaker."""
    text = f"#begin document ({name}); part {part}\n"
    for tree in trees:
        rows = re.findall(r"((?:\([A-Z]+ ?)*)\((\S+) ([^ ()]+)\)(\)*)", f"(TOP {tree})")
        for number, (opens, tag, word, closes) in enumerate(rows):
            word, _, chains = word.partition("/")
            form, _, lemma = word.partition("=")
            more = [column.split()[number] for column in columns or []] or ["*"]
            bit = f"{opens.replace(' ', '')}*{closes}"
            chains = chains.replace("[", "(").replace("]", ")") or "-"
            cells = [name, "0", str(number), "[WORD]" if masked else form, tag, bit, lemma or "-", "-", "-"]
            text += "   ".join([*cells, "Ann", *more, chains]) + "\n"
        text += "\n"
    return text + "#end document\n"


def ace(sgm, entities, count=lambda text: text):
    """The APF for `sgm`. An entity is a type and its mentions, each an extent and a head within it."""
    counted = count(re.sub("<[^>]*>", "", sgm))

    def charseq(start, text):
        return f'<charseq START="{start}" END="{start + len(text) - 1}">{escape(unescape(text))}</charseq>'

    apf = '<?xml version="1.0"?>\n<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">\n'
    apf += '<source_file SOURCE="newswire">\n<document DOCID="ACE_1">\n'
    for kind, mentions in entities:
        apf += f'<entity TYPE="{kind}">\n'
        for extent, head in mentions:
            start = counted.index(extent)
            apf += f"<entity_mention><extent>{charseq(start, extent)}</extent>"
            apf += f"<head>{charseq(start + extent.index(head), head)}</head></entity_mention>\n"
        apf += "</entity>\n"
    return apf + "</document>\n</source_file>\n"


def zipped(members, compression=zipfile.ZIP_STORED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def tarred(members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, member in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(member)
            archive.addfile(info, io.BytesIO(member))
    return content.getvalue()


ARRIVED = "Zoë/NNP/2/nsubj/(e1) arrived=arrive/VBD/0/root"
SMILED = "She/PRP/2/nsubj/(e1) smiled=smile/VBD/0/root"
CHAIN = [(1, 1, 2, 1), (2, 1, 2, 1)]
# The same two sentences in every format that has trees.
STORY = {
    "a.conllu": conllu(ARRIVED, SMILED),
    "a.gold_conll": conll2012(
        "(S (NP (NNP Zoë/[1])) (VP (VBD arrived=arrive)))", "(S (NP (PRP She/[1])) (VP (VBD smiled=smile)))"
    ),
    "corenlp.xml": corenlp_xml(ARRIVED, SMILED, chains=[CHAIN]),
    "agiga.xml": f"<FILE>\n{agiga_doc('d', 'story', ARRIVED, SMILED, chains=[CHAIN])}</FILE>\n",
    "a.json": corenlp_json(ARRIVED, SMILED, chains=[CHAIN]),
}
# One OntoNotes document of two parts, as the LDC lays it out.
PARSE = """(TOP (S (NP-SBJ-1 (NNP Smith) (CC &) (NNP Sons))
        (VP (VBD was)
            (VP (VBN sold) (NP (-NONE- *-1)) (PP (IN by) (NP-LGS (NP (NNP Zoë)) (, ,) (NP (DT a) (NN cook))))))
        (. /.)))

(TOP (CODE <TURN>))

(TOP (S (NP-SBJ (PRP She))
        (VP (VBD said) (SBAR (-NONE- 0) (S (NP-SBJ (PRP she)) (VP (VBD missed) (NP (PRP it))))))))

(TOP (S (NP-SBJ (PRP She)) (VP (VBD left))))
"""
COREF = """<DOC DOCNO="bc/tv/00/tv_0001@0001@tv@bc@en@on">
<TEXT PARTNO="000">
<COREF ID="2" TYPE="IDENT">Smith -AMP- Sons</COREF> was sold *-1 by <COREF ID="1" TYPE="IDENT" SPEAKER="a>b">\
<COREF ID="3" TYPE="APPOS" SUBTYPE="HEAD">Zoë</COREF> , \
<COREF ID="3" TYPE="APPOS" SUBTYPE="ATTRIB">a cook</COREF></COREF> .
[TURN]
<COREF ID="1" TYPE="IDENT">She</COREF> said 0 <COREF ID="1" TYPE="IDENT">she</COREF> missed \
<COREF ID="2" TYPE="IDENT">it</COREF>
</TEXT>
<TEXT PARTNO="001">
<COREF ID="1" TYPE="IDENT">She</COREF> left
</TEXT>
</DOC>
"""
NAME = """<DOC DOCNO="bc/tv/00/tv_0001@0001@tv@bc@en@on">
<ENAMEX TYPE="ORG">Smith -AMP- Sons</ENAMEX> was sold by <ENAMEX TYPE="PERSON" E_OFF="1">Zoë</ENAMEX> , a cook /.
-LAB-TURN-RAB-
She said she missed it
She left
</DOC>
"""
ACE_TEXT = """<DOC>
<DOCID> ACE_1 </DOCID>
<DATETIME> 2003-03-04 </DATETIME>
<BODY>
<TEXT>
<TURN>
<SPEAKER> Host </SPEAKER>
Smith &amp; Sons hired Zoë
Baker. She thanked the small
company for R & D money.
</TURN>
</TEXT>
</BODY>
</DOC>
"""
ACE_ENTITIES = [
    ("PER", [("She", "She"), ("Zoë\nBaker", "Zoë\nBaker")]),
    ("ORG", [("the small\ncompany", "company"), ("Smith &amp; Sons", "Smith &amp; Sons")]),
]


def read_inputs(paths, options, report):
    """What cannot be read goes to the report."""
    for file in list_files(paths):
        for document in documents_of(read_pieces(file, options, report), options, report):
            document.doc_id = str(document.doc_id)
            yield document
