"""The rules from a dependency tree to verbs, ports and edges."""

import pytest
from reader_samples import conll2012, conllu, corenlp_json, corenlp_xml, frames, links

BITTEN = "The/DT/2/det man/NN/4/{} was=be/VBD/4/{} bitten=bite/VBN/0/root {}"
UD_AGENT = "by/IN/7/case a/DT/7/det dog/NN/4/{}"
OLD_AGENT = "by/IN/4/{} a/DT/7/det dog/NN/5/pobj"
PASSIVES = {
    "UD2": conllu(BITTEN.format("nsubj:pass", "aux:pass", UD_AGENT.format("obl:agent"))),
    "UD2 from CoreNLP": corenlp_json(BITTEN.format("nsubj:pass", "aux:pass", UD_AGENT.format("obl"))),
    "UD1": corenlp_xml(BITTEN.format("nsubjpass", "auxpass", UD_AGENT.format("nmod"))),
    "Stanford": corenlp_xml(BITTEN.format("nsubjpass", "auxpass", OLD_AGENT.format("prep")), dialect="old"),
    "spaCy": conllu(BITTEN.format("nsubjpass", "auxpass", OLD_AGENT.format("agent"))),
    "constituents": conll2012(
        "(S (NP (DT The) (NN man)) (VP (VBD was) (VP (VBN bitten) (PP (IN by) (NP (DT a) (NN dog))))))"
    ),
}


def assert_bitten(document):
    (verb,) = document.verbs
    assert (verb.lemma, verb.voice) == ("bite", "passive")
    assert [
        (p.gram_fct, p.tok_idx, p.phrase, p.phrase_start, p.determiner, p.number) for p in verb.ports
    ] == [
        ("D", 1, "The man", 0, "the", "Sing"),
        ("S", 6, "a dog", 5, "a", "Sing"),
    ]


@pytest.mark.parametrize("scheme", PASSIVES)
def test_a_passive_has_the_same_ports_in_every_scheme(one, scheme):
    assert_bitten(one(PASSIVES[scheme]))


def test_the_real_parser_gives_them_too(one, parser):
    assert_bitten(one("The man was bitten by a dog.", "a.txt"))


def test_a_treebanks_plain_oblique_is_no_agent(one):
    document = one(conllu(BITTEN.format("nsubj:pass", "aux:pass", UD_AGENT.format("obl"))))
    assert frames(document) == ["bite D:man"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("He/PRP/3/nsubj:pass was/VBD/3/aux:pass given/VBN/0/root tea/NN/3/obj", ["given I:He D:tea"]),
        ("Al/NN/3/nsubj Bo/NN/3/nsubj left/VBD/0/root", ["left S:Al"]),
        ("It/PRP/2/expl rains/VBZ/0/root", []),
        ("Aim/NN/3/nsubj:outer is/VBZ/3/cop winning/VBG/0/root", []),
        ("Il/PRP/2/nsubj:caus fait/VB/0/root peur/NN/2/obj:lvc", ["fait S:Il D:peur"]),
        ("I/PRP/2/nsubj gave/VBD/0/root her/PRP/2/dative tea/NN/2/dobj", ["gave S:I I:her D:tea"]),
        ("I/PRP/2/nsubj gave/VBD/0/root to/IN/2/dative her/PRP/3/pobj", ["gave S:I"]),
        ("I/PRP/2/nsubj stood/VBD/0/root by/IN/2/prep her/PRP/3/pobj", ["stood S:I"]),
        ("men/NNS/0/root bitten/VBN/1/partmod by/IN/2/prep dogs/NNS/3/pobj", ["bitten S:dogs"]),
    ],
)
def test_roles(one, sentence, expected):
    assert frames(one(conllu(sentence), arguments="basic")) == expected


def test_without_upos_auxiliaries_and_copulas_are_no_verbs(one):
    document = one(
        corenlp_xml(
            "He/PRP/2/nsubj is=be/VBZ/0/root in/IN/2/prep Rome/NNP/3/pobj",
            "There/EX/2/expl is=be/VBZ/0/root hope/NN/2/nsubj",
            "He/PRP/2/nsubj had=have/AUXD/0/root tea/NN/2/dobj",
            "He/PRP/3/nsubjpass was=be/AUXD/3/auxpass seen=see/VBN/0/root",
        )
    )
    assert frames(document) == ["be S:hope", "have S:He D:tea", "see D:He"]


def test_what_features_need_is_kept(one):
    text = conllu(
        "I/PRP/2/nsubj think/VBP/0/root his/PRP$/4/nmod:poss sons/NNS/9/nsubj/(e1-person) and/CC/6/cc "
        "Bo/NNP/4/conj did/VBD/9/aux not/RB/9/advmod give/VB/2/ccomp her/PRP/9/obj up/RP/9/compound:prt",
        header="# global.Entity = eid-etype\n# meta::genre = news\n# speaker = Al\n# addressee = Cy\n",
    )
    document = one(text)
    think, give = document.verbs
    sons, her = give.ports
    assert (document.genre, document.text) == ("news", "I think his sons and Bo did not give her up")
    assert (give.particle, give.negated, give.governor, give.speaker, give.addressee) == (
        "up",
        True,
        1,
        "Al",
        "Cy",
    )
    assert (think.particle, think.negated, think.governor) == ("", False, None)
    assert (sons.phrase, sons.possessor, sons.coordinated, sons.number) == (
        "his sons and Bo",
        "his",
        True,
        "Plur",
    )
    assert (sons.sem_class, sons.ner) == ("person", "O")
    assert (her.number, her.person, her.gender) == ("Sing", "3", "Fem")


AL_AND_BO = "Al/NNP/4/nsubj/(e1(e2) and/CC/3/cc Bo/NNP/1/conj/(e3)e1) left/VBD/0/root"


def test_a_port_belongs_to_the_longest_mention_that_it_heads(one):
    text = conllu(AL_AND_BO, "He/PRP/2/nsubj/(e2) met/VBD/0/root them/PRP/2/obj/(e1)")
    assert links(one(text)) == ["them>Al"]
    assert one(text).mentions == []
    document = one(text, mentions=True)
    assert document.edges[0].coref_chain == 0
    assert [
        (m.phrase, m.coref_chain, m.is_argument, m.span_start, m.span_end) for m in document.mentions
    ] == [
        ("Al and Bo", 0, True, 0, 3),
        ("Al", 1, False, 0, 1),
        ("Bo", 2, False, 2, 3),
        ("He", 1, True, 0, 1),
        ("them", 0, True, 2, 3),
    ]


def test_of_two_equal_mentions_the_one_that_closes_last_wins(one):
    text = conllu(
        "Al/NNP/2/nsubj/(e1)(e2) left/VBD/0/root", "He/PRP/2/nsubj/(e1) met/VBD/0/root him/PRP/2/obj/(e2)"
    )
    assert links(one(text)) == ["him>Al"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "He/PRP/3/nsubj:pass was/VBD/3/aux:pass arrested/VBN/0/root and/CC/5/cc charged/VBN/3/conj",
            ["arrest D:He", "charge D:He"],
        ),
        ("He/PRP/2/nsubj tried/VBD/0/root to/TO/4/mark go/VB/2/xcomp", ["try S:He", "go S:He"]),
        ("He/PRP/2/nsubj made/VBD/0/root us/PRP/2/obj go/VB/2/xcomp", ["make S:He D:us", "go S:us"]),
        ("I/PRP/2/nsubj promise/VB/0/root you/PRP/2/iobj go/VB/2/xcomp", ["promise S:I I:you", "go S:I"]),
        (
            "men/NNS/0/root who/WP/3/nsubj came/VBD/1/acl:relcl and/CC/5/cc left/VBD/3/conj",
            ["come S:men", "leave S:men"],
        ),
        (
            "I/PRP/2/nsubj buy/VBP/0/root and/CC/4/cc sell/VBP/2/conj cars/NNS/2/obj",
            ["buy S:I D:cars", "sell S:I D:cars"],
        ),
    ],
)
@pytest.mark.parametrize("write", [conllu, corenlp_xml, corenlp_json])
def test_propagation_by_rule(one, write, sentence, expected):
    document = one(write(sentence))
    assert frames(document) == expected
    assert document.arguments == "propagated"
    assert all(port.propagated for port in document.verbs[-1].ports)
    assert document.edges and all(edge.is_same_arg for edge in document.edges)


def test_enhanced_dependencies_come_before_the_rules(one):
    text = conllu("He/PRP/2/nsubj saw=see/VBD/0/root us/PRP/2/obj going/VBG/2/advcl")
    text = text.replace("obj\t_", "obj\t2:obj|4:nsubj:xsubj|2.1:obj")
    assert frames(one(text)) == ["see S:He D:us", "go S:us"]
    assert frames(one(text, arguments="basic")) == ["see S:He D:us"]


def test_an_endless_sentence_has_phrases_of_bounded_length(one):
    words = " ".join(f"w/{'NN' if n % 2 else 'VB'}/{n}/{'obj' if n % 2 else 'acl'}" for n in range(6000))
    document = one(conllu(words))
    assert len(document.verbs) == 3000
    assert max(len(port.phrase.split()) for port in document.ports) == 200
