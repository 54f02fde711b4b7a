"""No command destroys a store, an input or earlier results, and no damage passes for data."""

import random
from pathlib import Path

import pytest
from builders import put, random_stories, write_files
from releases import KEPT

import verbmotif
from verbmotif.motifs.table import MotifTable


@pytest.fixture
def work(cli):
    """A store, a model, inputs and their counts in the working folder, and a function that gives all their bytes."""
    write_files(random_stories(2, 6), Path("in"))
    for db in "o.db", "other.parquet":
        cli("load", "in", "--db", db)
    cli("motifs", "batch", "in", "--out", "done", "--workers", 1)
    Path("m.zip").write_bytes((KEPT / "format1" / "default.zip").read_bytes())
    Path("link.parquet").symlink_to("done/motifs2.parquet")
    Path("hard.parquet").hardlink_to("done/motifs3.parquet")
    Path("again").symlink_to("in")
    Path("t.parquet").write_bytes(Path("link.parquet").read_bytes())
    return lambda: {
        p: p.read_bytes() for p in Path().rglob("*") if p.is_file() and "motifs-work" not in p.parts
    }


def test_an_output_is_never_a_store_or_an_input(cli, work):
    before = work()
    for command in [
        "train --db o.db --model o.db",
        "train --db o.db --model in/../o.db.lock",
        "train --db o.db --motifs t.parquet --model ./t.parquet",
        "features --db o.db --out other.parquet",
        "query verbs --db other.parquet --out other.parquet",
        "motifs count --db other.parquet --out other.parquet",
        "motifs top --table t.parquet --out t.parquet",
        "motifs top --table link.parquet --out done/motifs2.parquet",
        "motifs top --table done --out hard.parquet",
        "motifs compare t.parquet done --out link.parquet",
        "motifs merge t.parquet --out in/../t.parquet",
        "convert in --out again",
        "resolve again --model m.zip --out in",
        "run link.parquet --out done --db o.db",
    ]:
        assert "would overwrite" in cli(*command.split(), status=1).stderr, command
    assert work() == before


def test_python_has_the_same_guard(work):
    before = work()
    for name in "o.db", "o.db.wal.checkpoint", "o.db.checkpoint.apply.lock":
        with pytest.raises(verbmotif.VerbmotifError, match="would overwrite the store"):
            verbmotif.Model.load("m.zip").save(name)
    with pytest.raises(verbmotif.VerbmotifError, match="would overwrite the input"):
        verbmotif.merge_motifs("link.parquet", "done/motifs2.parquet")
    assert work() == before


def test_earlier_results_outlive_a_run_that_fails(cli, work):
    before = work()
    assert "no genre" in cli("motifs", "batch", "in", "--genre", "typo", "--out", "done", status=1).stderr
    assert work() == before


def test_any_flipped_bit_in_a_table_is_noticed(embedded, tmp_path):
    put(embedded, random_stories(2, 6))
    verbmotif.write_motifs(embedded, path := tmp_path / "t.parquet")
    whole, rng = path.read_bytes(), random.Random(0)
    assert MotifTable.open(path).rows > 10
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        with pytest.raises(verbmotif.VerbmotifError):
            MotifTable.open(path)


def test_zeroed_bytes_in_a_table_without_a_checksum_get_a_plain_error(cli):
    whole = (KEPT / "format1" / "motifs2.parquet").read_bytes()
    Path("t.parquet").write_bytes(whole[:4] + bytes(200) + whole[204:])
    assert "damaged" in cli("motifs", "top", "--table", "t.parquet", status=1).stderr


def test_a_model_of_the_wrong_type(embedded):
    with pytest.raises(verbmotif.VerbmotifError, match="a Model or the path of its file, not int"):
        verbmotif.evaluate(embedded, 3)
