"""People over all their mentions: what the ranker may join, and what it learns from."""

import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from builders import put
from parsed import parsed, resolved, story_of, who

import verbmotif
from verbmotif.graph.chains import entities
from verbmotif.learning.people import ranking
from verbmotif.learning.people.deciding import decide
from verbmotif.learning.people.pairs import MentionPairs

pytestmark = pytest.mark.usefixtures("parser")

TALE = """Mrs. Holt lived with her daughter, Clara Holt, and with Mr. Dacre. He admired her.

"I saw you in town, Clara," said Mr. Dacre.

"You followed me," she said. "Mother told me so."

A man knocked. He asked for the doctor, who had left. Clara thanked him and shut the door."""


def test_a_name_that_is_no_argument_names_its_person():
    assert who("The fault was not Margaret Ellis's. She had locked the gate.")["lock.S"] == "Margaret Ellis"
    assert who("A letter came from Mr. Garland. He demanded an answer.")["demand.S"] == "Mr. Garland"


def test_a_parent_is_the_one_with_the_surname():
    found = who(
        "Mrs. Ward sewed. Mrs. Holt baked. Mrs. Ward sang. Clara Holt sat down. Clara's mother frowned."
    )
    assert found["frown.S"] == "Mrs. Holt"


def test_a_narrator_without_a_name_is_i_whatever_is_said_of_them():
    assert who("I was a perfect fool. I sold the farm.")["sell.S"] == "I"


@pytest.mark.parametrize("seed", range(20))
def test_no_scores_break_the_constraints(seed):
    pairs = MentionPairs.of(story := story_of(TALE))
    persons = decide(pairs, np.random.default_rng(seed).random(len(pairs))).persons
    for person in set(persons.roots()):
        own = [mention for mention in story.mentions if persons[mention.number] == person]
        assert len({mention.gender for mention in own} - {""}) <= 1
        assert len({story.bearer[mention.number] for mention in own if mention.name}) <= 1
    assert story.strangers and all(persons[one] != persons[other] for one, other in story.strangers)


def test_pairs_grow_with_the_length_and_not_its_square():
    short, long = (len(MentionPairs.of(story_of("\n\n".join([TALE] * times)))) for times in (10, 40))
    assert long < 4.5 * short


def test_a_document_is_resolved_alike_alone_among_others_and_in_steps(monkeypatch):
    document = parsed(TALE)
    (alone,) = resolved(document)
    assert resolved(parsed("Tom left. He slept.", "a"), document, parsed("It rained.", "z"))[1] == alone
    monkeypatch.setattr(ranking, "_PAIRS_PER_STEP", 7)
    assert resolved(alone) == [alone] and not document.ports[0].predicted_name


@pytest.mark.parametrize("seed", range(3))
def test_scrambled_text_is_resolved_without_a_fault(seed):
    rng, words = random.Random(seed), [*TALE.split(" "), *"\"'`“”:\n-.,I", "Jr.", "of", "Mr.", "A:", "\n\n"]
    documents = [parsed(" ".join(rng.choices(words, k=rng.randrange(1, 60))), str(n)) for n in range(40)]
    ports = [port for document in resolved(*documents) for port in document.ports]
    assert ports and all(0 <= port.probability <= 1 for port in ports)


def test_a_users_corpus_trains_people_and_no_feature_reads_its_chains(shared_data, embedded, tmp_path):
    folder = shared_data / "ontogum" / "train"
    embedded.load(sorted(folder.glob("*fiction*"))[:8], mentions=True)
    verbmotif.train(embedded, preset="bundled", trees=5).save(tmp_path / "model.zip")
    model = verbmotif.Model.load(tmp_path / "model.zip")
    (annotated,) = verbmotif.read(sorted(folder.glob("*fiction*"))[-1], mentions=True)
    documents = annotated, replace(annotated, doc_id="bare", annotated=False, edges=[], mentions=[])
    put(embedded, documents, "test")
    verbmotif.resolve(embedded, model, corpus="test", store=True)
    one, other = embedded.documents("test")
    assert (one.verbs, one.predicted) == (other.verbs, other.predicted)
    names = {
        port.predicted_name: own
        for port, own in zip(one.ports, entities(len(one.ports), one.predicted), strict=True)
    }
    assert len(names) > 2


@pytest.mark.slow
def test_the_shared_cases_pass(shared_data):
    cases = sorted((shared_data / "cases" / "people").iterdir())
    check = [sys.executable, shared_data.parent / "tools" / "check_cases.py", *cases]
    said = subprocess.run(check, capture_output=True, text=True, check=False).stdout
    assert said.startswith(f"0 of {len(cases)} fail")


def test_the_narrator_has_every_name_that_is_often_called():
    talk = '"Come here, Robert," said Mr. Dacre.\n\n"No," said I.\n\n'
    talk += '"Do, Sprat," said Mrs. Holt.\n\n"Well," said I.\n\n'
    (document,) = resolved(parsed(talk * 12 + "I sold the farm."))
    ports = [
        port for verb in document.verbs for port in verb.ports if port.predicted_name in ("Robert", "Sprat")
    ]
    assert {name for port in ports for name in (port.predicted_name, *port.predicted_aliases)} == {
        "Robert",
        "Sprat",
    }
    assert len({port.predicted_name for port in ports}) == 1 and len(ports) > 24


def test_one_sentence_does_not_name_the_narrator_of_a_long_story():
    assert (
        who("I walked and I sang. " * 80 + "For a week I was Tom Maddox. I sold the farm.")["sell.S"] == "I"
    )


@pytest.mark.parametrize("seed", range(5))
def test_no_scores_make_the_narrator_a_he(seed):
    pairs = MentionPairs.of(story := story_of("I met Mr. Dacre. He bowed. I nodded. He left. I slept."))
    persons = decide(pairs, np.random.default_rng(seed).random(len(pairs))).persons
    own, others = ({persons[m.number] for m in story.mentions if m.kind == kind} for kind in ("i", "he"))
    assert len(own) == 1 and not own & others


def test_a_description_goes_to_the_name_with_its_title_and_not_to_a_companion():
    talk = (
        'Dr. Garland came in. "Rest," said the doctor.\n\nJanet looked at my aunt. "Tea," said my aunt.\n\n'
    )
    found = who(talk * 8 + "The doctor mounted. I waved. My aunt knitted.")
    assert (found["mount.S"], found["knit.S"]) == ("Dr. Garland", "my aunt")


def test_a_name_in_dialect_is_not_the_usual_one():
    assert who("Mr. Garland smiled. " * 30 + "Mithter Garland bowed.")["bow.S"] == "Mr. Garland"


def test_a_ship_is_no_woman():
    voyage = "The frigate Minerva sailed in May. She sank a brig. HMS Minerva returned, and she anchored. "
    (document,) = resolved(parsed(voyage + "Anna Cole waited. She wept."))
    found = {
        verb.lemma: (verb.ports[0].predicted_type, verb.ports[0].predicted_gender) for verb in document.verbs
    }
    assert (found["sink"], found["weep"]) == (("thing", ""), ("person", "female"))


def test_a_description_is_named_from_the_start_of_a_word():
    assert who("A 12-year-old girl sang. She bowed.")["bow.S"] == "12-year-old girl"
