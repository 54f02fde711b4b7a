"""Weka's own J48 and RandomForest on our sparse ARFF files, beside our tree and forests on the same pairs.

python benchmarks/weka.py [DATA] [--documents N] [--learners tree 10/13 ...]      DATA holds train/ and dev/

Times are CPU seconds to fit. Weka 3.6 uses one core, and its time here includes Java's own threads.
With few features a split, Weka's forest finds fewer links than ours. The likely cause is that it needs one header for
both files, so columns that only the test pairs have use up its draws.
"""

import argparse
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from verbmotif.api.graph import Graph, corpus_of
from verbmotif.graph.neo4j.maven import jars, java
from verbmotif.learning.experiments.classifiers import single_tree
from verbmotif.learning.experiments.running import run_experiments
from verbmotif.learning.experiments.settings import FULL, SMALL, ForestSize, Settings
from verbmotif.learning.experiments.study import Study
from verbmotif.support.files import scratch_folder

DATA = Path(__file__).parents[2] / "shared" / "data" / "ontogum"
ARTIFACT = "nz.ac.waikato.cms.weka:weka-stable:3.6.14"
SHOWN = ["pair_precision", "pair_recall", "pair_f1", "top1_oracle", "cpu_seconds"]

# Weka's command line rounds its scores to three digits and does not time the fit alone in CPU seconds.
DRIVER = """
import java.io.FileReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.RemoveType;

public class Driver {
    static Instances read(String file) throws Exception {
        Instances named = new Instances(new FileReader(file, StandardCharsets.UTF_8));
        named.setClassIndex(named.numAttributes() - 1);
        RemoveType strings = new RemoveType();
        strings.setInputFormat(named);
        return Filter.useFilter(named, strings);
    }

    static double cpuSeconds() {
        return ProcessHandle.current().info().totalCpuDuration().get().toMillis() / 1000.0;
    }

    public static void main(String[] given) throws Exception {
        Instances train = read(given[0]), test = read(given[1]);
        Classifier learner = Classifier.forName(given[2], Arrays.copyOfRange(given, 3, given.length));
        double start = cpuSeconds();
        learner.buildClassifier(train);
        System.out.println(cpuSeconds() - start);
        for (int row = 0; row < test.numInstances(); row++) {
            System.out.println(learner.distributionForInstance(test.instance(row))[1]);
        }
    }
}
"""


def run_weka(folder, learner):
    """The CPU seconds to fit, and the score of each test pair, on the files of the experiment `arff`."""
    (folder / "Driver.java").write_text(DRIVER)
    command = [
        java(),
        "-Xmx8g",
        "-Xss64m",
        "-XX:+UseSerialGC",
        "-cp",
        f"{jars(ARTIFACT)}{os.sep}*",
        "Driver.java",
    ]
    done = subprocess.run(
        [*command, "train.sparse.arff", "test.sparse.arff", *learner],
        cwd=folder,
        stdout=subprocess.PIPE,
        check=True,
    )
    seconds, *scores = map(float, done.stdout.split())
    return seconds, np.array(scores)


def compare(study, folder, name):
    if name == "tree":
        ours = single_tree(study).tables["scores"].iloc[0].to_dict()
        learner = ["weka.classifiers.trees.J48"]
    else:
        size = ForestSize(*map(int, name.split("/")))
        grown = study.problem.grow(size)
        ours = {**study.test.measure(grown.scores), "cpu_seconds": grown.cpu_seconds}
        learner = ["weka.classifiers.trees.RandomForest", "-I", str(size.trees), "-K", str(size.features)]
    seconds, scores = run_weka(folder, learner)
    theirs = {**study.test.measure(scores), "cpu_seconds": seconds}
    return pd.DataFrame([theirs, ours], index=[f"{name}, Weka", f"{name}, ours"])[SHOWN]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", default=DATA)
    parser.add_argument("--documents", type=int, default=20, help="how many of train/ to train on")
    parser.add_argument("--learners", nargs="+", default=["tree", "10/13", "10/1000"])
    arguments = parser.parse_args()
    with scratch_folder() as work, Graph(work / "db") as graph:
        for name in ("train", "dev"):
            if failures := graph.load(arguments.data / name, name, arguments="basic").failures:
                raise SystemExit(failures[0])
        settings = Settings(
            split="document", window=6, seed=0, ranker=SMALL, sweeps=replace(FULL, negatives=(1,))
        )
        train = corpus_of(graph, "train").sample(arguments.documents)
        study = Study(train, corpus_of(graph, "dev"), None, settings, work / "forests")
        print(run_experiments(study, ["arff"], work)["arff"].tables["sizes"].to_string(index=False))
        for name in arguments.learners:
            print(compare(study, work / "arff", name).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
