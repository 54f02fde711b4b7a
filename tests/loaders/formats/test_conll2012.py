import pytest
from reader_samples import STORY, conll2012, frames, links, read

AL, TEA = "(NP (NNP Al))", "(NP (NN tea))"
LEFT = f"(S {AL} (VP (VBD left)))"
SHAPES = {
    f"(S {AL} (VP (VBD gave) (NP (PRP her)) {TEA}))": ["give S:Al I:her D:tea"],
    f"(S {AL} (VP (VBZ has) (VP (VBN made) {TEA})))": ["make S:Al D:tea"],
    f"(S {AL} (VP (VBZ has) (VP (VBN been) (VP (VBN given) {TEA}))))": ["give I:Al D:tea"],
    f"(S {AL} (VP (VBZ 's) (VP (VBN made) {TEA})))": ["make S:Al D:tea"],
    f"(S {TEA} (VP (VBZ 's) (VP (VBN made))))": ["make D:tea"],
    f"(S {TEA} (VP (VBD was) (VP (VBN made) (PP (IN by) (NP (NNP Monday))))))": ["make D:tea"],
    f"(S {TEA} (VP (VBD was) (VP (VP (VBN made)) (CC and) (VP (VBN sold) (PP (IN by) {AL})))))": [
        "make D:tea",
        "sell S:Al",
    ],
    f"(S {AL} (VP (VP (VBD came)) (CC and) (VP (VBD made) {TEA})))": ["come S:Al", "make D:tea"],
    f"(S {AL} (VP (VBZ is) (NP (DT a) (NN cook))))": [],
    f"(S {AL} (VP (VBD became) (NP (DT a) (NN cook))))": ["become S:Al"],
    f"(S (NP (EX There)) (VP (MD may) (VP (VB be) {TEA})))": ["be S:tea"],
    f"(S {AL} (NP (NN yesterday)) (VP (VBD left) (NP (JJ last) (NN week))))": ["leave S:Al"],
    f"(S {AL} (VP (VBD made) (S (NP (PRP us)) (VP (VB drink) {TEA}))))": ["make S:Al D:us", "drink D:tea"],
    f"(S (NP (PRP I)) (VP (VBD told) (NP (PRP her)) (SBAR {LEFT})))": ["tell S:I I:her", "leave S:Al"],
    f"(S (NP (PRP It)) (VP (VBZ seems) (SBAR (IN that) {LEFT})))": ["leave S:Al"],
    f"(SINV {LEFT} (, ,) (VP (VBD said)) (NP (NNP Bo)))": ["leave S:Al", "say S:Bo"],
    f"(SQ (VBD Did) {AL} (VP (VB make) {TEA}))": ["make S:Al D:tea"],
    f"(SBARQ (WHNP (WP What)) (SQ (VBD did) {AL} (VP (VB make))))": ["make D:What S:Al"],
    f"(SBARQ (WHNP (WP Who)) (SQ (VP (VBD made) {TEA})))": ["make S:Who D:tea"],
    f"(NP {TEA} (SBAR (WHNP (WDT that)) (S {AL} (VP (VBD tried) (S (VP (TO to) (VP (VB make))))))))": [
        "try S:Al",
        "make D:that",
    ],
    f"(NP {TEA} (SBAR (WHNP (WDT that)) (S {AL} (VP (VBD paid) (PP (IN for))))))": ["pay S:Al"],
    f"(NP {AL} (SBAR (WHNP (WP who)) (S (NP (PRP I)) (VP (VBP think) (SBAR (S (VP (VBD left))))))))": [
        "think S:I",
        "leave S:who",
    ],
    f"(NP {TEA} (VP (VBN made) (PP (IN by) {AL})))": ["make S:Al"],
    f"(S (EDITED (NP (PRP we)) (, ,)) {AL} (VP (VBD left)))": ["leave S:Al"],
    f"(S {AL} (, ,) (VP (VB make) {TEA}))": ["make D:tea"],
    f"(S (NP (NP (NNP Al) (POS 's)) (NML (NN oil) (CC and) (NN gas)) (NN firm)) (VP (VBD sold) {TEA}))": [
        "sell S:firm D:tea"
    ],
    f"(S (NP (NNS cats) (CC and) (NNS dogs)) (VP (VBP want) (UCP {TEA} (CC and) (ADJP (JJR more)))))": [
        "want S:cats D:tea"
    ],
}


@pytest.mark.parametrize("tree", SHAPES)
def test_ports_from_the_shape_of_a_tree(one, tree):
    assert frames(one(conll2012(tree), arguments="basic")) == SHAPES[tree]


def test_propagation(one):
    tree = f"(S {AL} (VP (VBD was) (VP (VBN arrested) (CC and) (VBN charged))))"
    assert frames(one(conll2012(tree), arguments="propagated")) == ["arrest D:Al", "charge D:Al"]


def test_roles_names_and_speakers(one):
    tree = "(S (NP (NNP Al) (NNP Li)) (VP (VBD walked=walk) (NP (CD two) (NNS miles))))"
    assert frames(one(conll2012(tree))) == ["walk S:Li D:miles"]
    document = one(conll2012(tree, columns=["(PERSON* *) * * *", "(ARG0* *) (V*) (ARGM-EXT* *)"]))
    assert frames(document) == ["walk S:Li"]
    assert (document.ports[0].ner, document.verbs[0].speaker, document.genre) == ("PERSON", "Ann", "nw")


def test_a_role_is_no_function_and_a_predicate_need_be_no_verb(one):
    tree = "(S (NP (PRP$ His) (NN offer=offer)) (VP (VBZ has=have) (VP (VBN failed=fail))))"
    columns = ["* * * *", "(ARG0*) (V*) * *", "* * (V*) *", "(ARG1* *) * (V*)", "(ARG1*) * * *"]
    assert frames(one(conll2012(tree, columns=columns))) == ["fail S:offer"]


def test_each_part_is_a_document_and_a_text_is_annotated_as_a_whole(save):
    marked = LEFT.replace("Al", "Al/[1]")
    text = conll2012(marked) + conll2012(marked, part="001") + conll2012(LEFT, part="2")
    documents, _ = read(save("all.conll", text + conll2012(LEFT, name="wb/b", part="-1")))
    assert [(d.doc_id, d.annotated, d.edges) for d in documents] == [
        ("nw/a/00/a_0001.000", True, []),
        ("nw/a/00/a_0001.001", True, []),
        ("nw/a/00/a_0001.002", True, []),
        ("wb/b.-1", False, []),
    ]


def test_mentions_nest_repeat_and_need_be_no_constituents(one):
    first = "(S (NP (NP (PRP$ his/[1|[1]) (NN self)) (PP (IN of) (NP (NN old/1]))))(VP (VBD left/[3])))"
    second = "(S (NP (NP (NNP Al/[2[1) (POS 's/1])) (NN son/2])) (VP (VBD saw/[4) (NP (PRP him/[1]|[1]|4]))))"
    document = one(conll2012(first, second), mentions=True)
    assert links(document) == ["him>self"]
    assert [(m.phrase, m.tok) for m in document.mentions][:6] == [
        ("his self of old", "self"),
        ("his", "his"),
        ("left", "left"),
        ("Al 's son", "son"),
        ("Al 's", "Al"),
        ("saw him", "saw"),
    ]


def test_a_skeleton_keeps_verbs_voice_and_chains(save):
    passive = f"(S (NP (PRP It/[1])) (VP (VBD was) (VP (VBN made=make) (PP (IN by) {AL}))))"
    perfect = f"(S {AL} (VP (VBD had) (VP (VBN sold=sell) (NP (PRP it/[1])))))"
    text = conll2012(passive, perfect, masked=True)
    (document,), report = read(save("a.v4_gold_skel", text))
    assert [(verb.lemma, verb.frame, verb.voice) for verb in document.verbs] == [
        ("make", "D", "passive"),
        ("sell", "SD", "active"),
    ]
    assert [(edge.source, edge.target) for edge in document.edges] == [(2, 0)]
    assert "word features mean nothing" in report.warnings[0]
    with_roles = conll2012(passive, masked=True, columns=["* * * * *", "(ARG1*) * (V*) (ARG0* *)"])
    assert read(save("b.v4_gold_skel", with_roles))[0][0].verbs[0].frame == "SD"


def test_flat_trees(save):
    flat = "(XX The) (XX cook) (VERB made=make) (XX tea) (XX for) (XX us)"
    text = conll2012(flat, columns=["* * * * * *", "(ARG0* *) (V*) (ARG1*) (ARG2* *)"])
    bare = conll2012(flat, name="bare").replace("(TOP*", "*").replace("*)", "*")
    (guessed, empty), report = read(save("a.conll", text + bare))
    assert (frames(guessed), frames(empty)) == (["make S:cook D:tea"], [])
    assert "guessed from semantic roles" in report.warnings[0]
    assert "no tree" in report.warnings[1]


def test_treebank_brackets_are_words_again(one):
    assert one(conll2012(f"(S {AL} (-LRB- -LRB-) (VP (VBD left)))")).text == "Al ( left"


def test_litbank_has_tabs_no_syntax_and_an_empty_last_column(one, parser):
    rows = [("Emma", "(1)"), ("smiled", ""), None, ("She", "(1)"), ("left", "")]
    blank = "\t_" * 8
    lines = [f"e\t0\t{n % 3}\t{row[0]}{blank}\t{row[1]}" if row else "" for n, row in enumerate(rows)]
    for ending in "\n", "\t\n":
        text = "\n".join(["#begin document (e); part 0", *lines, "#end document"]).replace(ending, "\n")
        document = one(text)
        assert (document.doc_id, frames(document)) == ("e.000", ["smile S:Emma", "leave S:She"])
        assert links(document) == ["She>Emma"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#end document\n", "", "1: this document has no #end document"),
        ("(VP*)))", "(VP*))", "2: (TOP in column 6 is not closed"),
        ("(VP*)))", "(VP*))))", "3: column 6 closes a bracket that is not open"),
        ("(1)", "(1", "2: the mention of chain 1 is never closed"),
        ("(1)", "1)", "2: a mention of chain 1 closes, but none is open"),
        ("(1)", "*", "2: the last column must hold coreference"),
        ("   arrive   ", "   ", "3: this line has 11 columns, but its sentence began with 12"),
        ("\n\n", "\n", "4: token 0 is in the middle of a sentence"),
    ],
)
def test_refusals(refusal, old, new, message):
    assert refusal(STORY["a.gold_conll"].replace(old, new, 1)).startswith(message)


def test_other_languages_are_refused(refusal):
    assert "only English" in refusal(conll2012("(IP (NP (PN 他)) (VP (VV 走)))"))
