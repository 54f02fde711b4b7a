"""Folders, archives, and files as people save them."""

import bz2
import gzip
import lzma
import os
import pickle
import unicodedata

import pytest
from reader_samples import ARRIVED, STORY, conllu, links, read, tarred, zipped

from verbmotif.loaders import limits
from verbmotif.loaders.inputs import list_files, read_pieces
from verbmotif.loaders.reading import MAX_WARNINGS, ReadOptions, ReadReport
from verbmotif.support.errors import InputError, VerbmotifError
from verbmotif.support.files import UNFINISHED


def named(doc_id):
    return conllu(ARRIVED, header=f"# newdoc id = {doc_id}\n").encode()


def ids(path, **options):
    return [document.doc_id for document in read(path, **options)[0]]


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n").encode(),
    "accents apart": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


@pytest.mark.parametrize("name", STORY)
@pytest.mark.parametrize("way", SAVED)
def test_files_as_people_save_them(one, name, way):
    clean = one(STORY[name], name)
    assert links(clean) == ["She>Zoë"]
    assert one(SAVED[way](STORY[name]), name.replace(name[name.index(".") :], ".ANY")) == clean


@pytest.mark.parametrize("name", STORY)
def test_latin_1_must_be_declared(one, refusal, name):
    latin = STORY[name].encode("latin-1")
    assert "--encoding latin-1" in refusal(latin)
    assert links(one(latin, encoding="latin-1")) == ["She>Zoë"]
    if name.endswith(".xml"):
        assert links(one(b'\n<?xml version="1.0" encoding="ISO-8859-1"?>' + latin)) == ["She>Zoë"]


STRAYS = {"README": b"Hello", "LICENSE.txt": b"Mine", "a.txt": b"Hi", "a.pdf": b"%PDF\0", "s.json": b"{}"}
HIDDEN = {"._a.conllu": b"\0\5\26\7", "__MACOSX/a.conllu": b"\0", ".old/a.conllu": named("old")}


@pytest.mark.parametrize("pack", [None, zipped, tarred, lambda members: lzma.compress(tarred(members))])
def test_strays_are_counted_and_a_bad_file_stops_no_other(save, tmp_path, pack):
    members = {"a.conllu": named("a"), "b.conllu": b"junk", **STRAYS, **HIDDEN, "z/C.CONLLU": named("c")}
    for name, content in ({"packed": pack(members)} if pack else members).items():
        save(name, content)
    documents, report = read(tmp_path)
    assert [document.doc_id for document in documents] == ["a", "c"]
    assert [(os.path.split(f.file)[1], f.line) for f in report.failures] == [("b.conllu", 1)]
    assert sorted(warning[:14] for warning in report.warnings) == [
        "1 text file(s)",
        "3 hidden file(",
        "4 file(s) skip",
    ]


@pytest.mark.parametrize("pack", [None, zipped, tarred])
@pytest.mark.parametrize("options", [{}, {"partition": "dev"}, {"format": "conllu"}])
def test_an_unfinished_folder_is_a_failure(save, tmp_path, pack, options):
    members = {"out/dev/a.conllu": named("a"), f"out/{UNFINISHED}": b""}
    for name, content in ({"packed": pack(members)} if pack else members).items():
        save(name, content)
    documents, report = read(tmp_path, **options)
    (failure,) = report.failures
    assert [document.doc_id for document in documents] == ["a"]
    assert failure.file.endswith(f"out/{UNFINISHED}")
    assert "run the command that wrote it again" in failure.cause


def test_a_named_file_is_never_a_stray(refusal):
    assert refusal("Hello", "README").startswith("1: in no known format: --input-format")
    assert refusal("", "a.conllu") == "1: the file is empty"
    assert "not well-formed XML" in refusal(STORY["a.conllu"], format="graphml")
    with pytest.raises(InputError, match="no such file"):
        list_files(["not there"])


def test_archives_nest_up_to_a_limit(save, refusal):
    inner = zipped({"a.conllu.gz": gzip.compress(named("a"))})
    assert ids(save("a.tgz", gzip.compress(tarred({"inner.zip": inner})))) == ["a"]
    for _ in range(limits.ARCHIVE_DEPTH.most):
        inner = zipped({"inner.zip": inner})
    assert "layers of packing" in refusal(inner)


def test_an_encrypted_or_damaged_member_stops_no_other(save):
    content = bytearray(zipped({name + ".conllu": named(name) for name in "abc"}))
    content[content.index(b"PK\1\2") + 8] |= 1
    documents, report = read(save("a.zip", content.replace(b"id = b", b"id = x")))
    assert [document.doc_id for document in documents] == ["c"]
    assert [failure.cause[:9] for failure in report.failures] == ["encrypted", "damaged o"]


@pytest.mark.parametrize("damage", [lambda tar: tar[:1024], lambda tar: tar[:1024] + b"x" * 512 + tar[1536:]])
def test_a_tar_file_that_breaks_off_is_reported(save, damage):
    documents, report = read(save("a.tar", damage(tarred({"a.conllu": named("a"), "b.conllu": named("b")}))))
    assert len(documents) == 1
    assert "damaged or cut short" in report.failures[0].cause


def test_linked_folders_are_read_once_and_pipes_not_at_all(save, tmp_path):
    save("elsewhere/a.conllu", named("a"))
    corpus = save("corpus/b.conllu", named("b")).parent
    (corpus / "a").symlink_to(tmp_path / "elsewhere")
    (corpus / "loop").symlink_to(corpus)
    (corpus / "c.conllu").symlink_to(corpus / "b.conllu")
    (corpus / "gone.conllu").symlink_to(tmp_path / "nothing")
    os.mkfifo(corpus / "pipe")
    documents, report = read(corpus)
    assert [document.doc_id for document in documents] == ["a", "b"]
    assert [failure.file for failure in report.failures] == [str(corpus / "gone.conllu")]
    assert pickle.loads(pickle.dumps(list_files([corpus]))) == list_files([corpus])


@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_ontonotes_partitions_and_versions(save, tmp_path, pack):
    members = {
        f"v4/data/{folder}/data/english/x.v4_{version}": STORY["a.gold_conll"]
        .replace("a_0001", folder + version)
        .encode()
        for folder in ("train", "development")
        for version in ("auto_conll", "auto_skel", "gold_conll", "gold_skel")
    }
    members["en-ud-test.conllu"] = named("ud")
    for name, content in ({"packed": pack(members)} if pack else members).items():
        save(f"corpus/{name}", content)
    assert ids(tmp_path / "corpus", partition="dev") == ["nw/a/00/developmentgold_conll.000"]
    assert ids(tmp_path / "corpus", partition="test") == ["ud"]
    assert len(ids(tmp_path / "corpus")) == 3


def test_warnings_stay_few_and_add_up_over_workers():
    total = ReadReport()
    for number in range(1000):
        report = ReadReport()
        report.tally("file(s) skipped", f"f{number}")
        report.warn("f", number, "odd")
        total.merge(pickle.loads(pickle.dumps(report)))
    assert total.warnings[0] == "1,000 file(s) skipped (f0, f1, f2, ...)"
    assert len(total.warnings) == MAX_WARNINGS + 1
    assert total.warnings[-1].startswith("901 more warning(s)")


@pytest.mark.parametrize("name", ["format", "arguments", "partition", "encoding"])
def test_wrong_options(name):
    with pytest.raises(VerbmotifError, match="'base64'"):
        ReadOptions(**{name: "base64"})


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["a.text", "a.epub", "a.srt", "a.mobi"])
def test_an_annotated_files_own_text_is_skipped_in_any_form(save, pack, name):
    documents, report = read(save("corpus.bin", pack({name: b"Zoe arrived.", "a.conllu": named("a")})))
    assert ([one.annotated for one in documents], report.failures) == ([True], [])


def test_the_progress_through_a_tar_file_of_texts_follows_the_texts(save):
    texts = {f"{number}.txt": b"Zoe left the town. " * 20_000 for number in range(4)}
    (file,), steps = list_files([path := save("texts.tar", tarred(texts))]), []
    done = [
        sum(steps) / path.stat().st_size for _ in read_pieces(file, ReadOptions(), ReadReport(), steps.append)
    ]
    assert done == pytest.approx([0, 0.25, 0.5, 0.75], abs=0.15)
