import subprocess

import numpy as np
import pandas as pd
import pytest

from verbmotif.graph.neo4j.maven import jars, java
from verbmotif.loaders.formats.arff import write_arff, write_arff_files
from verbmotif.support.errors import VerbmotifError

AWKWARD = [
    "?",
    "",
    "it's",
    '"',
    "\\",
    "\\n",
    "a\nb\r\t",
    "\x001",
    "50% {a}, b",
    " x ",
    "é猫😀",
    "@DATA",
    "0",
    "x" * 300,
]

# Text is printed in hexadecimal, so that the check does not rest on Weka's own quoting.
DUMP = """
import java.io.*; import java.nio.charset.StandardCharsets; import java.util.HexFormat; import weka.core.*;
public class Dump {
    static String hex(String text) { return HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)); }
    public static void main(String[] files) throws Exception {
        for (String file : files) {
            Instances data = new Instances(new FileReader(file, StandardCharsets.UTF_8));
            try (PrintWriter out = new PrintWriter(file + ".dump")) {
                for (int a = 0; a < data.numAttributes(); a++) {
                    out.print(hex(data.attribute(a).name()));
                    for (int r = 0; r < data.numInstances(); r++) {
                        Instance row = data.instance(r);
                        out.print(" " + hex(data.attribute(a).isNumeric() ? "" + row.value(a) : row.stringValue(a)));
                    }
                    out.println();
                }
            }
        }
    }
}
"""


def pairs(texts):
    return pd.DataFrame(
        {
            "Document": texts,
            "Source": "1_0_S",
            "Target": "0_0_S",
            "SrcLemma": texts,
            "Distance": np.arange(len(texts)),
            "Agreement": np.resize([1, 0, -1], len(texts)).astype("int8"),
            "MotifProbability": np.resize([1 / 3, 0, np.nan, 1e-9, np.inf], len(texts)),
            "class": np.resize([0, 1], len(texts)).astype("int8"),
        }
    )


def weka_columns(path):
    lines = path.with_name(path.name + ".dump").read_text().splitlines()
    rows = [[bytes.fromhex(cell).decode() for cell in line.split(" ")] for line in lines]
    return {name: values for name, *values in rows}


def test_real_weka_reads_back_every_value(java_and_maven, tmp_path):
    frame, plain, sparse = pairs(AWKWARD), tmp_path / "plain.arff", tmp_path / "sparse.arff"
    for path in (plain, sparse):
        assert write_arff([frame[:2], frame[:0], frame[2:]], path, sparse=path == sparse) == len(frame)
    (tmp_path / "Dump.java").write_text(DUMP)
    weka = jars("nz.ac.waikato.cms.weka:weka-stable:3.6.14")
    subprocess.run([java(), "-cp", f"{weka}/*", tmp_path / "Dump.java", plain, sparse], check=True)
    for read in map(weka_columns, (plain, sparse)):
        assert read["Document"] == AWKWARD
        assert read["class"] == list(frame["class"].astype("str"))
        for name in ("Distance", "Agreement", "MotifProbability"):
            np.testing.assert_array_equal(list(map(float, read[name])), frame[name])
    assert weka_columns(plain)["SrcLemma"] == AWKWARD
    for text in AWKWARD:
        assert weka_columns(sparse)[f"SrcLemma={text}"] == [str(int(other == text)) for other in AWKWARD]


@pytest.mark.parametrize("sparse", [False, True])
def test_files_written_together_share_their_header(tmp_path, sparse):
    train, test = tmp_path / "train.arff", tmp_path / "test.arff"
    rows = write_arff_files({train: [pairs(["go", "see"])], test: [pairs(["eat"])]}, sparse=sparse)
    assert rows == {train: 2, test: 1}
    header = train.read_text().partition("@DATA")[0]
    assert "eat" in header and test.read_text().startswith(header)
    assert sorted(tmp_path.iterdir()) == [test, train]


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "pairs.arff"
    path.write_text("old")
    with pytest.raises(VerbmotifError, match="same columns"):
        write_arff([pairs(["go"]), pairs(["go"]).drop(columns="Distance")], path, sparse=True)
    with pytest.raises(VerbmotifError, match="no pair to write"):
        write_arff([], path, sparse=False)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
