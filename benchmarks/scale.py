"""verbmotif beside its baselines on a generated corpus: times, ratios and peak memory.

    python benchmarks/scale.py [files] [embedded] [neo4j] [cluster] [large] [--verbs 2000000] [--work FOLDER]

Every route's tables are compared with those of `motifs batch`.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import generator
import pyarrow.parquet as pq
from measure import Measurement, measure, verbmotif

from verbmotif.graph.neo4j.server import LocalServer


class Bench:
    def __init__(self, work: Path, verbs: int) -> None:
        self.work, self.verbs = work, verbs
        self._reference: Path | None = None

    def files(self) -> None:
        ours = show("motifs batch, both orders", self.batch())
        parse = show("lxml.etree.parse alone", baseline("parse_only", self.corpus()))
        user = show("networkx and Counter", baseline("networkx_counter", self.corpus()))
        print(f"=> {user.seconds / ours.seconds:.1f} times as fast as networkx and Counter")
        print(f"=> {ours.cpu_seconds / parse.cpu_seconds:.2f} times the CPU time of parsing alone")

    def embedded(self) -> None:
        db = self.fresh("embedded") / "graph.db"
        show("embedded: load", verbmotif("load", self.corpus(), "--db", db, "--corpus", "bench"))
        print(f"=> {megabytes(db.parent)} MB on disk")
        ours = self.count("embedded", db)
        alone, whole = map(float, baseline("counter_in_memory", self.corpus()).output.split())
        print(f"=> {whole / ours.seconds:.1f} times as fast as Counter for the same table ({whole:.1f} s)")
        print(
            f"=> {alone / ours.seconds:.1f} times as fast as Counter for the occurrences alone ({alone:.1f} s)"
        )

    def neo4j(self) -> None:
        server = self.server("neo4j-imported")
        imported = show(
            "Neo4j: import with indexes", verbmotif("neo4j", "import", self.corpus(), "--corpus", "bench")
        )
        print(f"=> {megabytes(server.home / 'data' / 'databases')} MB on disk")
        server = self.server("neo4j-loaded")
        try:
            uri = server.start(port=0, heap="2g")
            loaded = show("Neo4j: load", verbmotif("load", self.corpus(), "--db", uri, "--corpus", "bench"))
            ours = self.count("Neo4j", uri)
            # On the warm server, and on the first thousand documents only.
            slow = float(baseline("load_one_by_one", self.corpus() / "0000", uri).output)
            for name, each in ("load", loaded), ("import", imported):
                rate = self.verbs / each.seconds
                print(
                    f"=> {name}: {rate:.0f} verbs/s, {rate / slow:.1f} times a transaction a document ({slow:.0f}/s)"
                )
            verbmotif("remove", "--db", uri, "--corpus", "one-by-one", "--yes")
            server.stop()
            uri = server.start(port=0, heap="12g")
            verbmotif("stats", "--db", uri)  # Our queries had a warm page cache too.
            naive = show("Neo4j: one NEXT*1..6 query, 12 GB heap", baseline("naive_cypher", uri))
            print(f"=> {naive.seconds / ours.seconds:.1f} times as fast as the naive query")
        finally:
            server.stop()

    def cluster(self) -> None:
        from distributed import LocalCluster

        self.reference()
        out = self.fresh("cluster")
        with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
            worker = [
                sys.executable,
                "-m",
                "distributed.cli.dask_worker",
                cluster.scheduler_address,
                "--no-nanny",
            ]
            worker += ["--nthreads=1", "--host=127.0.0.1", "--no-dashboard"]
            workers = [subprocess.Popen(worker, stderr=subprocess.DEVNULL) for _ in range(2)]

            def kill_midway() -> None:
                while len(list(out.glob("*/*.parquet"))) < self.verbs // 40_000:
                    time.sleep(0.1)
                workers[0].kill()

            try:
                cluster.wait_for_workers(2)
                threading.Thread(target=kill_midway, daemon=True).start()
                run = verbmotif(
                    "motifs", "batch", self.corpus(), "--out", out, "--scheduler", cluster.scheduler_address
                )
                print(
                    f"=> {run.seconds:.1f} s on Dask, with {len(cluster.scheduler.workers)} of 2 workers left"
                )
            finally:
                for each in workers:
                    each.kill()
        self.compare(out)

    def large(self) -> None:
        seconds_per_verb = []
        for verbs in (self.verbs, 10 * self.verbs):
            corpus, out = self.corpus(verbs, compress=True), self.fresh("large")
            run = show(
                f"motifs batch, {verbs:,} verbs, gzip", verbmotif("motifs", "batch", corpus, "--out", out)
            )
            seconds_per_verb.append(run.seconds / verbs)
            sizes = [
                (pq.read_metadata(path).num_rows, megabytes(path)) for path in sorted(out.glob("*.parquet"))
            ]
            print(f"=> (rows, MB) of the tables: {sizes}; {megabytes(out / 'motifs-work')} MB of skeletons")
            shutil.rmtree(corpus)
        print(
            f"=> {seconds_per_verb[1] / seconds_per_verb[0]:.2f} times the time per verb at ten times the size"
        )

    def corpus(self, verbs: int | None = None, *, compress: bool = False) -> Path:
        verbs = verbs or self.verbs
        folder = self.work / f"corpus-{verbs}{'-gz' * compress}"
        if not folder.exists():
            generator.write_corpus(partial := self.fresh("generating"), verbs, compress=compress)
            partial.rename(folder)
        return folder

    def batch(self) -> Measurement:
        self._reference = self.fresh("batch")
        return verbmotif("motifs", "batch", self.corpus(), "--out", self._reference)

    def reference(self) -> Path:
        if self._reference is None:
            self.batch()
        assert self._reference
        return self._reference

    def count(self, name: str, db: object) -> Measurement:
        """Counts both orders, and returns the measurement of the 2-way count."""
        out, runs = self.fresh("counted"), []
        for order in (2, 3):
            run = verbmotif(
                "motifs", "count", "--db", db, "--order", order, "--out", out / f"motifs{order}.parquet"
            )
            runs.append(show(f"{name}: motifs count --order {order}", run))
        self.compare(out)
        return runs[0]

    def compare(self, out: Path) -> None:
        for name in ("motifs2.parquet", "motifs3.parquet"):
            if not (table := pq.read_table(out / name)).equals(pq.read_table(self.reference() / name)):
                raise SystemExit(f"{out / name} differs from the table of `motifs batch`")
            print(f"=> {name} is identical to that of `motifs batch` ({len(table):,} rows)")

    def server(self, name: str) -> LocalServer:
        os.environ["VERBMOTIF_NEO4J_HOME"] = str(self.fresh(name))
        return LocalServer()

    def fresh(self, name: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.work))


def baseline(name: str, *arguments: object) -> Measurement:
    return measure([sys.executable, Path(__file__).with_name("baselines.py"), name, *arguments])


def show(name: str, measurement: Measurement) -> Measurement:
    print(f"{name:45}{measurement}", flush=True)
    return measurement


def megabytes(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file()) >> 20


if __name__ == "__main__":
    parts = ["files", "embedded", "neo4j", "cluster", "large"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default all")
    parser.add_argument("--verbs", type=int, default=2_000_000)
    parser.add_argument("--work", type=Path, help="keep the corpus and the stores in this folder")
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as temporary:
        (work := given.work or Path(temporary)).mkdir(parents=True, exist_ok=True)
        bench = Bench(work.resolve(), given.verbs)
        for part in given.parts or parts:
            getattr(bench, part)()
