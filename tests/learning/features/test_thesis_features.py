"""Golden rows for Arnold's feature set."""

from builders import put

import verbmotif
from verbmotif import Document, Edge, Port, Verb

COLUMNS = """Source SrcLemma SrcPos SrcStanfLabel SrcVoice SrcPortGramFct SrcBindRahmen SrcPortPos SrcPortNer
    TarLemma TarPos TarStanfLabel TarVoice TarPortGramFct TarBindRahmen TarPortPos TarPortNer Distance
    LemmaGleich TokenGleich PortLemmaGleich PortTokenGleich BindRahmenGleich StanfLblGleich PortGrmFctGleich
    AnzahlSrcVerbRels AnzahlTarVerbRels class"""


def verb(lemma, tok, pos, label, relations, *ports):
    return Verb(lemma, tok, pos, "active", label, tuple(f"r{n}" for n in range(relations)), ports=list(ports))


def rows(graph, document, columns):
    put(graph, [document])
    table = verbmotif.features(graph, feature_set="thesis")
    assert [
        name for name in table if name not in ("Document", "Target", "MotifProbability")
    ] == COLUMNS.split()
    return [" ".join(map(str, row)) for row in table[columns.split()].itertuples(index=False)]


def test_the_nine_rows_of_appendix_a3(graph):
    that, people = Port("D", "that", "that", "WDT"), Port("S", "people", "people", "NNS")
    verbs = [
        verb("look", "looking", "VBG", "rcmod", 13, that, people),
        verb("start", "started", "VBD", "root", 9, Port("S", "world", "world", "NN")),
        verb("cause", "caused", "VBD", "root", 55, Port("S", "films", "film", "NNS")),
        verb("open", "open", "VB", "root", 22, Port("S", "park", "park", "NN")),
    ]
    start, cause = "start VBD root active S S NN O", "cause VBD root active S S NNS O"
    opening = "open VB root active S S NN O"
    look_d, look_s = "look VBG rcmod active D SD WDT O", "look VBG rcmod active S SD NNS O"
    assert rows(graph, Document("bc/cctv/00/cctv_0000.000", verbs=verbs), COLUMNS) == [
        f"1_0_S {start} {look_d} 1 0 0 0 0 0 0 0 9 13 0",
        f"1_0_S {start} {look_s} 1 0 0 0 0 0 0 1 9 13 0",
        f"2_0_S {cause} {look_d} 2 0 0 0 0 0 0 0 55 13 0",
        f"2_0_S {cause} {look_s} 2 0 0 0 0 0 0 1 55 13 0",
        f"2_0_S {cause} {start} 1 0 0 0 0 1 1 1 55 9 0",
        f"3_0_S {opening} {look_d} 3 0 0 0 0 0 0 0 22 13 0",
        f"3_0_S {opening} {look_s} 3 0 0 0 0 0 0 1 22 13 0",
        f"3_0_S {opening} {start} 2 0 0 0 0 1 1 1 22 9 0",
        f"3_0_S {opening} {cause} 1 0 0 0 0 1 1 1 22 55 0",
    ]


def test_positive_rows_and_each_identity(graph):
    verbs = [
        verb("see", "saw", "VBD", "root", 0, Port("S", "She", "she"), Port("D", "dogs", "dog")),
        verb("see", "sees", "VBZ", "conj", 0, Port("S", "she", "she")),
        verb("saw", "saw", "VB", "root", 0, Port("S", "men", "man"), Port("D", "dogs", "dog")),
    ]
    columns = "Source Target LemmaGleich TokenGleich PortLemmaGleich PortTokenGleich BindRahmenGleich"
    document = Document("d", verbs=verbs, edges=[Edge(2, 0), Edge(4, 1)])
    assert rows(graph, document, f"{columns} StanfLblGleich PortGrmFctGleich class") == [
        "1_0_S 0_0_S 1 0 1 0 0 0 1 1",
        "1_0_S 0_1_D 1 0 0 0 0 0 0 0",
        "2_0_S 0_0_S 0 1 0 0 1 1 1 0",
        "2_0_S 0_1_D 0 1 0 0 1 1 0 0",
        "2_0_S 1_0_S 0 0 0 0 0 0 1 0",
        "2_1_D 0_0_S 0 1 0 0 1 1 0 0",
        "2_1_D 0_1_D 0 1 1 1 1 1 1 1",
        "2_1_D 1_0_S 0 0 0 0 0 0 0 0",
    ]
