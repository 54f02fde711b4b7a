"""Each limit in each format that it applies to, through the command line and under caps on memory and time.

A bad file stops no other, so one command takes many cases, and each must give its own error.
"""

import bz2
import gzip
import re
import tarfile
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import processes
import pytest
import reader_samples as samples
from reader_samples import ARRIVED, STORY, read, tarred, zipped

from verbmotif.graph.document import Document
from verbmotif.graph.tables import KEY_BITS
from verbmotif.loaders import limits
from verbmotif.loaders.formats.graphml.writer import graphml_bytes
from verbmotif.support.errors import VerbmotifError

LIMITS = {name: limit for name, limit in vars(limits).items() if isinstance(limit, limits.Limit)}


@pytest.fixture
def convert(save, tmp_path, monkeypatch):
    """Convert these files. Returns each error's line and cause by its file, and the number of documents."""

    def convert(files, megabytes=300, **lowered):
        for name, content in files.items():
            save(f"in/{name}", content)
        monkeypatch.chdir(tmp_path)
        capped = partial(processes.cap, megabytes, lowered)
        with processes.started("convert", "in", "--out", "out", "--workers", 1, prepare=capped) as process:
            printed, said = process.communicate()
        errors = re.findall(r"^error: in/([^:/]+)[^:]*:(\d*):?(?: \S+\.sgm:)? (.*)", said, re.M)
        assert process.poll() == bool(errors) and "Traceback" not in said, said
        assert len({name for name, *_ in errors}) == len(errors)
        return {name: (line, cause) for name, line, cause in errors}, int(printed.split()[0])

    return convert


def refusals(errors, *, lines=True):
    assert all(bool(line) == lines for line, _ in errors.values()), errors
    return {name: cause for name, (_, cause) in errors.items()}


def graphml(body, header="", name="d"):
    return f'<graphml>{header}\n<graph id="{name}">\n{body}</graph></graphml>'


def node(name="n", ports=1, lemma="go"):
    port = '<port name="p{}"><data key="gramFct">S</data></port>'
    return f'<node id="{name}"><data key="lemma">{lemma}</data>{"".join(map(port.format, range(ports)))}</node>\n'


def with_trees(*, name="d", sentences=1, tokens=2, mentions=0, lemma="go"):
    """One document in each format with trees. A sentence has one verb, and `mentions` on its subject."""
    nested = "(e1" * mentions + ")" + "e1)" * (mentions - 1) if mentions else ""
    # No lexicon has this word, so its lemma stays as it is given.
    many = [f"Al/NNP/2/nsubj/{nested} wint={lemma}/VBD/0/root" + " so/RB/2/advmod" * (tokens - 2)] * sentences
    brackets = "/" + "[1" * mentions + "|1]" * mentions if mentions else ""
    tree = f"(S (NP (NNP Al{brackets})) (VP (VBD wint={lemma}){' (RB so)' * (tokens - 2)}))"
    chains = [[(number, 1, 2, 1) for number in range(1, sentences + 1)] * mentions]
    # Each format has an id of its own, since they go to one folder.
    ids = [letter + name[1:] for letter in "uvwxy"]
    xml = samples.corenlp_xml(*many, chains=chains).replace(
        "<document>", f"<document><docId>{ids[2]}</docId>"
    )
    return {
        "a.conllu": samples.conllu(*many, header=f"# newdoc id = {ids[0]}\n"),
        "a.gold_conll": samples.conll2012(*[tree] * sentences, name=ids[1].removesuffix("d" * 4)),
        "corenlp.xml": xml,
        "agiga.xml": samples.agiga_doc(ids[3], "story", *many, chains=chains),
        "a.json": samples.corenlp_json(*many, chains=chains, indent=None, docId=ids[4]),
    }


def in_xml(inside="", doctype="", attribute=""):
    """One document in each XML format, with something more in an element that its reader takes whole."""
    apf = samples.ace(samples.ACE_TEXT, samples.ACE_ENTITIES).split("\n", 2)[2]
    files = {
        "a.graphml": (graphml(node()), "<node", "</node>"),
        "corenlp.xml": (STORY["corenlp.xml"], "<sentence ", "</sentence>"),
        "agiga.xml": (STORY["agiga.xml"].replace('"d"', '"e"'), "<sentence ", "</sentence>"),
        "a.apf.xml": (apf, "<entity_mention", "</entity_mention>"),
    }
    return {
        name: doctype + text.replace(end, inside + end, 1).replace(start, f"{start} {attribute} ", 1)
        for name, (text, start, end) in files.items()
    }


SGM = {"a.sgm": samples.ACE_TEXT}
# For each limit, files with so many of what it counts.
COUNTED = {
    "SENTENCE_TOKENS": lambda n: with_trees(tokens=n),
    "VERB_PORTS": lambda n: {"a.graphml": graphml(node(ports=n))},
    "ID_BYTES": lambda n: with_trees(name="d" * n) | {"a.graphml": graphml(node(), name="d" * n)},
    "LEMMA_BYTES": lambda n: (
        with_trees(lemma=(word := "éé" + "o" * (n - 4))) | {"a.graphml": graphml(node(lemma=word))}
    ),
    "MENTION_DEPTH": lambda n: with_trees(mentions=n),
    "TREE_DEPTH": lambda n: {"a.conll": samples.conll2012("(S " * (n - 1) + "(VB go)" + ")" * (n - 1))},
    "GRAPHML_KEYS": lambda n: {"a.graphml": graphml(node(), "".join(f'<key id="k{k}"/>' for k in range(n)))},
    "TOKENS": lambda n: with_trees(tokens=n),
    "VERBS": lambda n: with_trees(sentences=n) | {"a.graphml": graphml("".join(map(node, range(n))))},
    "PORTS": lambda n: {"a.graphml": graphml("".join(map(node, range(n))))},
    "MENTIONS": lambda n: with_trees(sentences=n, mentions=1) | {"a.graphml": graphml(MENTION * n)},
    "EDGES": lambda n: {"a.graphml": graphml(node() + EDGE * n)},
}
PLACES = "corefChain", "sentIdx", "tokIdx", "spanStart", "spanEnd"
MENTION = "<mention>" + "".join(f'<data key="{name}">0</data>' for name in PLACES) + "</mention>"
EDGE = '<edge source="n" target="n" sourceport="p0" targetport="p0"/>'
# Reaching these takes up to a minute in each format.
LOWERED = ("TOKENS", "VERBS", "PORTS", "MENTIONS", "EDGES")


@pytest.mark.parametrize("name", COUNTED)
def test_the_most_is_read_and_one_more_is_refused(convert, name):
    lowered = {name: 50} if name in LOWERED else {}
    most = lowered.get(name, LIMITS[name].most)
    within, beyond = COUNTED[name](most), COUNTED[name](most + 1)
    errors, documents = convert(within | {f"over-{file}": text for file, text in beyond.items()}, **lowered)
    message = f"more than {most:,} {LIMITS[name].what}: {LIMITS[name].fix}"
    assert refusals(errors) == {f"over-{file}": message for file in beyond}
    assert documents == len(within)


def long_line(start, size):
    return f"{start}\n{'a' * (size + 1)}\n"


def many_lines(start, size):
    return f"{start}\n" + f"{'a' * 999}\n" * (size // 1000 + 1)


EXCEEDED = {
    "LINE_CHARACTERS": lambda n: {
        name: long_line(start, n)
        for name, start in {
            "conllu": "# newdoc",
            "conll": "#begin document",
            "a.txt": "",
            "a.sgml": "<DOC><TEXT>",
        }.items()
    },
    "TEXT_BYTES": lambda n: {"a.txt": many_lines("", n), "a.sgml": many_lines("<DOC><TEXT>", n)},
    "ROW_CHARACTERS": lambda n: {"a.csv": long_line("text", n)},
    "JSON_DEPTH": lambda n: {"a.json": '{"corefs":' + "[" * 200 * n},
    "XML_DEPTH": lambda n: in_xml("<a>" * (n + 1) + "</a>" * (n + 1)),
    "XML_VALUE_BYTES": lambda n: (
        in_xml(f"<a>{'a' * (n + 1)}</a>")
        | {"attribute.graphml": in_xml(" " * 100_000, attribute=f'a="{"a" * (n + 1)}"')["a.graphml"]}
    ),
    "XML_ELEMENT_BYTES": lambda n: in_xml(f"<a>{'a' * 100_000}</a>" * (n // 100_000 + 2)),
}


@pytest.mark.parametrize("name", EXCEEDED)
def test_sizes_and_depths(convert, name):
    files = EXCEEDED[name](LIMITS[name].most)
    errors, documents = convert(files | (SGM if "a.apf.xml" in files else {}))
    assert (refusals(errors), documents) == (dict.fromkeys(files, str(LIMITS[name])), 0)


def test_a_document_that_is_too_large_fails_alone(convert):
    padding = 400_000
    files = in_xml()
    for name, text in files.items():
        files[name] = re.sub("(?=</(graph|document|DOC)>)", " " * padding, text)
    files["a.graphml"] = files["a.graphml"].replace("</graph>", '</graph><graph id="next"/>')
    files["a.conllu"] = STORY["a.conllu"] + "#\n" * padding + samples.conllu(ARRIVED)
    files["a.conll"] = STORY["a.gold_conll"].replace("Ann", "A" * padding) + samples.conll2012(
        "(VB go)", name="b"
    )
    json = {"a.json": STORY["a.json"].replace('"corefs"', " " * padding + '"corefs"')}
    errors, documents = convert(files | json | SGM, DOCUMENT_BYTES=200_000, JSON_BYTES=200_000)
    assert refusals(errors) == dict.fromkeys(
        files, "more than 200,000 bytes in one document: split the document"
    ) | {"a.json": "more than 200,000 bytes in one JSON document: split the document"}
    assert documents == 3


def test_the_formats_that_need_a_parser(convert, parser):
    sgm, many = "<DOC><TEXT>Al left. Al left. Al left. Al left.</TEXT></DOC>", [("PER", [("Al", "Al")] * 201)]
    short = sgm.replace("Al left. ", "")
    files = {
        "id.sgml": short.replace("<DOC", f'<DOC id="{"d" * 4001}"'),
        "id.apf.xml": samples.ace(short, []).replace("ACE_1", "d" * 4001),
        "depth.apf.xml": samples.ace(short, many),
        "mentions.apf.xml": samples.ace(short, many * 2),
        "verbs.sgml": sgm,
        "verbs.apf.xml": samples.ace(sgm, []),
        "size.apf.xml": samples.ace(short, []),
    }
    texts = dict.fromkeys(["id.sgm", "depth.sgm", "mentions.sgm"], short) | {"verbs.sgm": sgm}
    texts["size.sgm"] = many_lines(short, limits.TEXT_BYTES.most)
    errors, documents = convert(files | texts, megabytes=2000, VERBS=3, MENTIONS=300)
    assert {name: cause.partition(":")[0] for name, (_, cause) in errors.items()} == {
        **dict.fromkeys(["id.sgml", "id.apf.xml"], "more than 4,000 bytes in a document's id"),
        **dict.fromkeys(["verbs.sgml", "verbs.apf.xml"], "more than 3 verbs in one document"),
        "depth.apf.xml": "more than 200 mentions inside each other",
        "mentions.apf.xml": "more than 300 mentions in one document",
        "size.apf.xml": "more than 20,000,000 bytes of raw text in one document",
    }
    assert documents == 0


def tar_header(name, size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo(name)
    info.size, info.type = size, kind
    return info.tobuf(tarfile.GNU_FORMAT)


def test_archives(convert):
    nested = STORY["a.conllu"].encode()
    for _ in range(limits.ARCHIVE_DEPTH.most):
        nested = gzip.compress(nested)
    files = {
        "most.gz": nested,
        "nested.gz": gzip.compress(nested),
        "bomb.bz2": bz2.compress(STORY["a.json"].encode()) + bz2.compress(b" " * 10_000_000) * 100,
        "header.tar": tar_header("name", 1 << 40, tarfile.XHDTYPE) + bytes(1024),
        "endless.tar": tar_header("README", 1 << 60) + b"a" * 200_000,
        "negative.tar": tar_header("README", -512) + bytes(1024),
        "bzip2.zip": zipped({"a.conllu": STORY["a.conllu"]}, zipfile.ZIP_BZIP2),
    }
    errors, documents = convert(files)
    assert refusals(errors, lines=False) == {
        "nested.gz": str(limits.ARCHIVE_DEPTH),
        "bomb.bz2": str(limits.EXPANSION),
        "header.tar": f"damaged or cut short: {limits.TAR_HEADER_BYTES}",
        "endless.tar": "damaged or cut short: unexpected end of data",
        "negative.tar": "damaged or cut short: invalid header",
        "bzip2.zip": "not packed with zip's usual Deflate: unpack the archive first",
    }
    assert documents == 1


@pytest.fixture
def dtd_server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}/a.dtd", []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_entities_and_dtds_fetch_and_expand_nothing(convert, save, dtd_server):
    dtd = save("a.dtd", '<!ENTITY e "expanded"> <!ATTLIST node id CDATA "default">').as_uri()
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    declares = "its DOCTYPE declares entities, which are never expanded: write them out"
    undeclared = "the entity &e; is never expanded: write it out"
    cases = {
        "laughs": (in_xml("&e9;", f'<!DOCTYPE a [<!ENTITY e0 "ha">{laughs}]>'), declares),
        "file": (in_xml("&e;", f'<!DOCTYPE a [<!ENTITY e SYSTEM "{dtd}">]>'), declares),
        "server": (in_xml("", f'<!DOCTYPE a [<!ENTITY % p SYSTEM "{dtd_server.url}"> %p;]>'), declares),
        "value": (in_xml("", '<!-- a --><!DOCTYPE a [<!ENTITY e "x">]>', 'a="&e;"'), declares),
        "text": (in_xml("&e;", f'<!DOCTYPE a SYSTEM "{dtd}">'), undeclared),
        "attribute": (in_xml("", f'<!DOCTYPE a SYSTEM "{dtd_server.url}">', 'a="&e;"'), undeclared),
        "default": (
            in_xml("", '<!DOCTYPE a [<!ATTLIST dep type CDATA "obj">]>'),
            "its DOCTYPE gives attributes defaults, which are never applied: write them out",
        ),
    }
    files, causes = {}, {}
    for case, (texts, cause) in cases.items():
        files |= {f"{case}-{name}": text for name, text in (texts | SGM).items()}
        causes |= {f"{case}-{name}": cause for name in texts}
    for name, text in cases["laughs"][0].items():
        files[f"utf16-{name}"], causes[f"utf16-{name}"] = text.encode("utf-16"), declares
    files["utf16-a.sgm"] = samples.ACE_TEXT
    harmless = f'<!DOCTYPE a SYSTEM "{dtd_server.url}" [<!-- <!ENTITY ]> --><!ATTLIST a b CDATA #IMPLIED>]>\n'
    files |= {name: text for name, text in in_xml("", harmless).items() if name != "a.apf.xml"}
    errors, documents = convert(files)
    assert (refusals(errors), documents, dtd_server.requests) == (causes, 3, [])


def test_ids_and_members_stay_inside_the_output_folder(convert, tmp_path):
    ids = ["bc/cctv/00/cctv_0000.000", "bc_cctv_00_cctv_0000.000", "../x", "..", "x", "X", "a\\b", "é" * 300]
    ids += [str(tmp_path / "absolute"), "d" * 300 + "1", "d" * 300 + "2"]
    text = "".join(samples.conllu(ARRIVED, header=f"# newdoc id = {name}\n") for name in ids)
    unnamed = samples.conllu(ARRIVED, header="").encode()
    files = {
        "a.conllu": text,
        "a.zip": zipped({"../up.conllu": unnamed, str(tmp_path / "zipped.conllu"): unnamed}),
        "a.tar": tarred({"../above.conllu": unnamed, "../part.gold_conll": STORY["a.gold_conll"].encode()}),
    }
    ids += ["a.zip/../up", f"a.zip/{str(tmp_path)[1:]}/zipped", "a.tar/../above", "nw/a/00/a_0001.000"]
    assert convert(files) == ({}, len(ids))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "out"]
    assert sorted(path.name for path in (tmp_path / "in").iterdir()) == sorted(files)
    assert len({path.name.lower() for path in (tmp_path / "out").iterdir() if path.is_file()}) == len(ids)
    assert sorted(document.doc_id for document in read(tmp_path / "out")[0]) == sorted(ids)


@pytest.mark.parametrize("given", ["in", "in/d.graphml", "link.graphml", "."])
def test_convert_never_overwrites_its_input(cli, save, tmp_path, given):
    content = graphml(node())
    (tmp_path / "link.graphml").symlink_to(path := save("in/d.graphml", content))
    assert "would overwrite the input" in cli("convert", given, "--out", "in", status=1).stderr
    assert path.read_text() == content


def test_a_batch_run_refuses_what_a_load_refuses(cli, save):
    save("in/a.conllu", STORY["a.conllu"])
    save("in/b.graphml", graphml(node(lemma="o" * 4001), name="b"))
    for command in ["load", "in"], ["motifs", "batch", "in", "--out", "out", "--workers", "1"]:
        assert f"b.graphml:3: {limits.LEMMA_BYTES}" in cli(*command, status=1).stderr


def test_the_writer_refuses_what_the_reader_would(tmp_path):
    (tmp_path / "most.graphml").write_bytes(
        graphml_bytes(Document("most", text="a" * limits.XML_VALUE_BYTES.most))
    )
    with pytest.raises(VerbmotifError, match="would have more than 10,000,000 bytes in one XML text"):
        graphml_bytes(Document("over", text="a" * (limits.XML_VALUE_BYTES.most + 1)))
    documents, report = read(tmp_path)
    assert ([document.doc_id for document in documents], report.failures) == (["most"], [])


def test_every_part_of_a_document_fits_into_a_key():
    assert max(limits.PORTS.most, limits.MENTIONS.most) < 1 << KEY_BITS
    # With core ports, a document within the limit on verbs is within that on ports.
    assert 3 * limits.VERBS.most <= limits.PORTS.most


def test_the_limits_in_the_manual_are_the_real_ones():
    page = (Path(__file__).parents[2] / "docs" / "reference.md").read_text(encoding="utf-8")
    stated = set(re.findall(r"^\| (\d[\d,]*) \| (.*) \|$", page, re.MULTILINE))
    assert stated and stated <= {(f"{limit.most:,}", limit.what) for limit in LIMITS.values()}
