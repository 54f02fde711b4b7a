"""What the default makes of trees that come in a file."""

import random
import re

import pytest
from reader_samples import agiga_doc, conllu, corenlp_xml, frames

from verbmotif.graph.document import MODALITIES
from verbmotif.graph.identity import fingerprint
from verbmotif.loaders.syntax.events.spelling import american, spellings
from verbmotif.loaders.syntax.events.verb_lemmas import true_lemma

ARRESTED = "He/PRP/3/nsubj:pass was/VBD/3/aux:pass arrested/VBN/0/root and/CC/5/cc charged/VBN/3/conj"


def test_deps_that_only_copy_the_tree_leave_the_work_to_the_rules(one):
    copied = re.sub(r"\t(\d+)\t([\w:]+)\t_\t", r"\t\1\t\2\t\1:\2\t", conllu(ARRESTED))
    assert "3:conj" in copied
    assert frames(one(copied)) == ["arrest D:He", "charge D:He"]


def test_a_joined_verb_keeps_its_own_voice_whatever_deps_say(one):
    text = conllu(ARRESTED.replace("charged/VBN", "fled/VBD")).replace(
        "nsubj:pass\t_", "nsubj:pass\t5:nsubj:pass"
    )
    assert frames(one(text)) == ["arrest D:He", "flee S:He"]


def test_gigawords_dashes_and_quotes_are_no_arguments(one):
    sentence = "_/NN/3/nsubj Al/NNP/3/nsubj said=say/VBD/0/root `/NN/3/dobj"
    assert frames(one(agiga_doc("a", "story", sentence))) == ["say S:Al"]
    assert frames(one(agiga_doc("a", "story", sentence), arguments="basic")) == ["say S:_ D:`"]


@pytest.mark.parametrize("write", [conllu, corenlp_xml])
@pytest.mark.parametrize(
    ("word", "default", "basic"),
    [
        ("singing=singe/VBG", "sing", "singe"),
        ("singeing=singe/VBG", "singe", "singe"),
        ("recognised=recognise/VBD", "recognize", "recognise"),
        ("re-elected=re-elect/VBD", "reelect", "re-elect"),
        ("blicked=blick/VBD", "blick", "blick"),
    ],
)
def test_a_files_lemma_is_checked_unless_arguments_are_basic(one, write, word, default, basic):
    text = write(f"Al/NNP/2/nsubj {word}/0/root")
    assert [one(text).verbs[0].lemma, one(text, arguments="basic").verbs[0].lemma] == [default, basic]


def test_a_story_has_one_fingerprint_with_either_arguments(one):
    text = conllu(*[ARRESTED] * 6)
    default, basic = one(text), one(text, arguments="basic")
    assert len(default.verbs) == 2 * len(basic.verbs)
    assert fingerprint(default) == fingerprint(basic) != fingerprint(one(conllu(*[ARRESTED] * 7)))


def test_other_languages_get_no_english_rules(one):
    sentence = (
        "Il/PRP/2/nsubj organise/VB/0/root la/DT/4/det fête/NN/2/obj dans/IN/7/case une/DT/7/det rue/NN/2/obl"
    )
    (verb,) = one(conllu(sentence)).verbs
    assert (verb.lemma, verb.modality) == ("organise", "")


@pytest.mark.parametrize(
    ("british", "usual"),
    [
        ("incentivise", "incentivize"),
        ("paralyse", "paralyze"),
        ("endeavour", "endeavor"),
        ("outmanoeuvre", "outmaneuver"),
        ("fulfil", "fulfill"),
        *((word, word) for word in ("advise", "promise", "exercise", "surprise", "rise", "devour", "pour")),
    ],
)
def test_spelling(british, usual):
    assert american(british) == usual


def test_a_hyphen_is_left_out_only_where_it_makes_no_other_verb():
    assert "reelect" in spellings("re-elect") and "not co-found" in spellings("not cofound")
    assert "resign" not in spellings("re-sign")


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("goin'", "go"),
        ("a-thinking", "think"),
        ("knoweth", "know"),
        ("hath", "have"),
        ("sirrah", ""),
        ("co", ""),
    ],
)
def test_old_and_spoken_forms(word, lemma):
    assert true_lemma(word, "VBP", word) == lemma


@pytest.mark.parametrize("write", [conllu, corenlp_xml])
def test_any_tree_gives_sound_events(one, write):
    rng = random.Random(0)
    words = str.split(
        "said/VBD went/VBD seen/VBN going/VBG go/VB fail/VB is=be/VBZ would/MD to/TO not/RB it/PRP who/WP him/PRP "
        "Al/NNP attempt/NN and/CC ,/, ''/'' ?/. -/HYPH up/RP if/IN by/IN clear/JJ nobody/NN will/MD"
    )
    labels = str.split(
        "nsubj nsubj:pass obj iobj conj cc advcl acl acl:relcl xcomp ccomp aux cop mark advmod obl case punct"
    )
    sentences = []
    for _ in range(1500):
        order = rng.sample(range(1, size := rng.randrange(2, 10)), size - 1)
        heads = {place: rng.choice(order[:rank]) if rank else 0 for rank, place in enumerate(order)}
        sentences.append(
            " ".join(
                f"{rng.choice(words)}/{heads[n]}/{rng.choice(labels) if heads[n] else 'root'}"
                for n in sorted(heads)
            )
        )
    verbs = one(write(*sentences)).verbs
    assert {verb.modality for verb in verbs} == set(MODALITIES)
    assert all(len(verb.ports) == len(verb.frame) for verb in verbs)
    assert all(port.tok_idx != verb.tok_idx for verb in verbs for port in verb.ports)
