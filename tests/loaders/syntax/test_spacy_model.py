"""The parser's model is fetched once, from a server of our own here."""

import hashlib
import http.server
import threading
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest
from reader_samples import zipped

from verbmotif.loaders.syntax import spacy_model


@pytest.fixture
def release(tmp_path, monkeypatch, parser):
    """The paths that were asked for. The installed model is out of sight, and its wheel is on the server."""
    package, asked = Path(find_spec(spacy_model.USUAL_PIPELINE).origin).parent, []
    wheel = zipped(
        {str(p.relative_to(package.parent)): p.read_bytes() for p in package.rglob("*") if p.is_file()}
    )
    (tmp_path / "model.whl").write_bytes(wheel)

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setattr(spacy_model, "_URL", f"http://127.0.0.1:{server.server_port}/model.whl")
        monkeypatch.setattr(spacy_model, "_SHA256", hashlib.sha256(wheel).hexdigest())
        monkeypatch.setattr(spacy_model, "_is_installed", lambda _: False)
        for name in "provide", "load":
            monkeypatch.setattr(spacy_model, name, getattr(spacy_model, name).__wrapped__)
        yield asked
        server.shutdown()


def test_it_is_fetched_once_and_parses(release, one):
    assert one("She left.", "a.txt").parser.startswith("spaCy 3.8")
    assert (spacy_model.provide(spacy_model.USUAL_PIPELINE), release) == ("", ["/model.whl"])


@pytest.mark.parametrize(("setting", "way"), [("_SHA256", "spacy download"), ("_URL", "from conda-forge")])
def test_a_wrong_hash_or_no_answer_gives_another_way_and_keeps_nothing(
    release, refusal, monkeypatch, tmp_path, setting, way
):
    monkeypatch.setattr(spacy_model, setting, getattr(spacy_model, setting)[:-1] + "x")
    assert way in refusal("She left.", "a.txt")
    assert list((tmp_path / "cache" / "verbmotif").iterdir()) == []


def test_a_pipeline_whose_labels_have_no_subject_is_refused(refusal, tmp_path):
    import spacy

    nlp = spacy.blank("de")
    nlp.add_pipe("parser").add_label("sb")
    nlp.initialize()
    nlp.to_disk(tmp_path / "de_tiger")
    assert "no subject is known" in refusal("Er ging.", "a.txt", spacy_model=str(tmp_path / "de_tiger"))
