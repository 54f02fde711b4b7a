"""The study's parts on Arnold's question: do motif probabilities help to resolve coreference?"""

from dataclasses import replace

import ablation
import numpy as np
import pandas as pd
from study_counts import LINKS, SHARES, Texts

import verbmotif
from verbmotif.api.graph import corpus_of
from verbmotif.learning.features.motifs import held_out_counts, motif_features
from verbmotif.learning.pairs import pull_pairs
from verbmotif.learning.ranking import LINK_THRESHOLD
from verbmotif.learning.recipes import PRESETS
from verbmotif.learning.resolver.training import Training
from verbmotif.learning.scoring.baselines import baseline_scores, with_ties_broken
from verbmotif.learning.scoring.tallies import link_scores, port_tallies
from verbmotif.motifs.cloze.reprints import REPRINT, counted_shares
from verbmotif.motifs.columns import ORDERS
from verbmotif.motifs.counting.in_graph import count_motifs
from verbmotif.motifs.counting.skeletons import flat_corpus
from verbmotif.motifs.settings import CountSettings
from verbmotif.motifs.statistics.probability import motif_probability
from verbmotif.motifs.statistics.resampling import intervals, resampled
from verbmotif.support.files import scratch_folder


def _ontogum(data, work):
    graph = verbmotif.Graph(work / "ontogum.db")
    for corpus in "train", "dev":
        graph.load(data / "ontogum" / corpus, corpus)
    return graph


def ranker(data, work):
    """Arnold's motif-only ranker on OntoGUM dev, and the share of its pairs whose motif was seen."""
    texts, rows = Texts.open(work), []
    with _ontogum(data, work) as graph:
        train, dev = corpus_of(graph, "train"), corpus_of(graph, "dev")
        (pairs, gold), flat = pull_pairs(dev, LINKS.window), flat_corpus(dev.documents(), CountSettings())
        tables = {
            "OntoGUM train": (train.verbs, count_motifs(train, 2, CountSettings(), work / "own.parquet"))
        }
    for share in SHARES:
        tables[share] = texts.share(share).verbs, texts.share(share).table(work, 2, LINKS)
    print(
        f"the counts hold at most {counted_shares(flat, tables[1.0][1])['share'].max():.0%} of a dev document"
    )

    def documents(scores):
        ports = port_tallies(pairs, gold.labels(pairs), scores, gold.scored(pairs), LINK_THRESHOLD)
        return ports.groupby(pairs.ports["document"]).sum()

    own = documents(motif_probability(held_out_counts([tables["OntoGUM train"][1]], pairs)))
    for share, (verbs, table) in tables.items():
        counts = held_out_counts([table], pairs)
        scores = baseline_scores(pairs, counts)
        scores["motif, ties at random"] = with_ties_broken(scores["motif"], np.random.default_rng(0))
        scores["motif, smoothed"] = motif_features(counts)["MotifSmoothed"].to_numpy(float)
        for system, found in scores.items():
            top1 = [link_scores(resampled(counted))["top1_oracle"] for counted in (documents(found), own)]
            ends = intervals(pd.DataFrame({"top1": top1[0], "gain": top1[0] - top1[1]}))
            rows.append(
                {
                    "share": share,
                    "verbs": verbs,
                    "seen": (counts["motif_chances"] > 0).mean(),
                    "system": system,
                }
                | {"top1": link_scores(documents(found).sum())["top1_oracle"]}
                | {f"{name}_{end}": ends[end][name] for name in ends.index for end in ends}
            )
    return pd.DataFrame(rows)


def resolver(data, work):
    """The default model with these counts as background, cross-validated in OntoGUM train with two seeds."""
    default, texts = PRESETS["default"], Texts.open(work)
    background = [texts.table(work, order, LINKS).path for order in ORDERS]
    with _ontogum(data, work) as graph, scratch_folder(work) as folder:
        flat = flat_corpus(corpus_of(graph, "train").documents(), CountSettings())
        shares = counted_shares(flat, texts.table(work, 2, LINKS)).query("expected >= 50")["share"]
        print(f"{(shares >= REPRINT).sum()} training documents are in the counts, in another printing")
        training = Training.prepare(corpus_of(graph, "train"), default, folder, background)
        alone, without = replace(training, background=[]), replace(default, motifs=False, triples=False)
        variants = {
            "no motifs": (alone, without),
            "own motifs": (alone, default),
            "background": (training, default),
        }
        counts = {
            name: [ablation.document_counts(given, replace(recipe, seed=seed)) for seed in (0, 1)]
            for name, (given, recipe) in variants.items()
        }
    rows = [{"model": "no motifs, one seed against the other"} | ablation.compared(*counts["no motifs"])]
    rows += [
        {"model": name} | ablation.compared(sum(both), sum(counts["no motifs"]))
        for name, both in counts.items()
    ]
    return pd.DataFrame(rows)
