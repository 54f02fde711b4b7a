"""Whatever happens to a folder and to the runs on it, the next run ends as a first one would."""

import random
import time

import processes
import pytest
from lives import PEOPLE, STORY, content_of, stored, tables

import verbmotif

pytestmark = pytest.mark.usefixtures("parser", "short_reports")

# A run is killed right after one of these, or in later rounds at any moment.
MOMENTS = [
    "verbmotif.support.cache.Rows.note",
    "verbmotif.graph.store.corpus.Corpus.remove_documents",
    "{store}.write",
    "verbmotif.support.cache.Cache._keep",
    "verbmotif.support.outputs.OutputFolder._list",
    "verbmotif.support.cache.Rows.keep_only",
]
STORES = ["verbmotif.graph.ladybug.store.LadybugStore", "verbmotif.graph.neo4j.store.Neo4jStore"]


class Folder:
    """Each public method is something that a user does to it. Every text has a town of its own."""

    def __init__(self, path, rng):
        self.path, self.towns, self._rng, self._rows = path, [], rng, []

    def add(self):
        self._new_name().write_text(self._text())

    def edit(self):
        self._any().write_text(self._text())

    def rename(self):
        self._any().rename(self._new_name())

    def copy(self):
        self._new_name().write_text(self._any().read_text())

    def swap(self):
        one, other = self._any(), self._any()
        texts = one.read_text(), other.read_text()
        other.write_text(texts[0])
        one.write_text(texts[1])

    def delete(self):
        self._any().unlink()
        self.add()

    def empty(self):
        self._any().write_text("")

    def edit_a_table(self):
        self._rows = [self._text(), *self._rng.sample(self._rows, len(self._rows))[:1]]
        (self.path / "rows.csv").write_text("text\n" + "".join(f'"{row}"\n' for row in self._rows))

    def _any(self):
        return self._rng.choice(sorted(self.path.rglob("*.txt")))

    def _new_name(self):
        path = self.path / self._rng.choice(["", "emma", "persuasion"]) / f"ch{self._rng.randrange(9)}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _text(self):
        self.towns.append(f"Q{len(self.towns)}ton")
        person = self._rng.choice(PEOPLE)
        story = STORY.format(*person, self.towns[-1], 1900, person[1].lower())
        return story + " It rained." * self._rng.randrange(3)


EVENTS = [name for name in vars(Folder) if name[0] != "_"]


@pytest.mark.slow
def test_every_run_ends_as_a_first_run_would(empty_neo4j, tmp_path, request):
    rng, rounds = random.Random(0), request.config.getoption("kills")
    folder, places = (
        Folder(tmp_path / "texts", rng),
        {tmp_path / "a": tmp_path / "a.db", tmp_path / "b": empty_neo4j},
    )

    def run(db, out):
        with verbmotif.Graph(db) as graph:
            if "://" in str(db):
                # The server may still be committing what a dead client sent.
                processes.wait_until(lambda: len(graph.query("SHOW TRANSACTIONS")) == 1)
            result = verbmotif.run(graph, folder.path, out=out, workers=1)
            ranked = verbmotif.top_motifs(graph, limit=None, min_documents=1).to_dict("list")
        return stored(db), tables(out), ranked, list(map(str, result.loads[0].failures))

    for _ in range(5):
        folder.add()
    for out, db in places.items():
        run(db, out)
    events, moments = [], rng.sample(MOMENTS, len(MOMENTS))
    for number in range(rounds):
        events = events or rng.sample(EVENTS, len(EVENTS))
        for event in "delete", *events[:3]:
            getattr(folder, event)()
        del events[:3]
        for (out, db), store in zip(places.items(), STORES, strict=True):
            moment = moments.pop().format(store=store) if moments else None
            with processes.started(
                "run", folder.path, "--out", out, "--db", db, "--workers", 1, frozen_after=moment
            ):
                time.sleep(0 if moment else rng.uniform(0, 6))
        # The next run need not find the folder as the killed one left it.
        getattr(folder, rng.choice(EVENTS))()
        first = run(tmp_path / f"first{number}.db", tmp_path / f"first{number}")
        present = content_of(folder.path)
        for out, db in places.items():
            assert run(db, out) == first
            kept = content_of(out)
            assert [town for town in folder.towns if town in kept] == [
                t for t in folder.towns if t in present
            ]
