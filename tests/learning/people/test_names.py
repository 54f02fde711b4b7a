"""Which names are one person's, and what that person is called."""

import pytest
from parsed import parsed, resolved, story_of

from verbmotif.graph.document import Port
from verbmotif.graph.entities import name_of
from verbmotif.graph.names import usual_name


def names_in(text):
    story = story_of(text)
    return [[story.text.written(one.start, one.stop) for one in bearer.mentions] for bearer in story.bearers]


@pytest.mark.usefixtures("parser")
@pytest.mark.parametrize(
    "people",
    [
        [["Miss Clara Holt", "Clara", "Miss Holt"], ["Mrs. Holt"], ["Mr. Holt", "Holt"]],
        [["William Ashby Crane", "Bill Crane", "W. A. Crane", "Crane"]],
        [["John Maddox", "John"], ["Mrs. John Maddox", "Mrs. Maddox"]],
        [["Peter Voss"], ["Peter Voss Jr."]],
        [["Henry IV"], ["Henry V"]],
        [["Major Edwin Tull", "Major Tull"], ["Mr. Simon Tull", "Mr. Tull"], ["Miss Tull"]],
        [["George Henry Lamb"], ["George Walter Lamb"]],
        [["Sir Hugh Porter", "Sir Hugh"], ["Lady Porter"]],
    ],
)
def test_the_names_of_one_person_are_grouped(people):
    assert names_in(" ".join(f"Then {name} smiled." for names in people for name in names)) == people


@pytest.mark.usefixtures("parser")
def test_a_life_keeps_its_subject_apart_from_relatives_and_joins_a_pen_name():
    story = story_of(
        "Thomas Renwick (1802 to 1870), better known as Silas Grey, was a poet. His father, Thomas Renwick, kept an "
        "inn. His wife Mary Renwick painted. Renwick died in Leeds."
    )
    sentences = [[story.text.sentence[one.place] for one in bearer.mentions] for bearer in story.bearers]
    assert sentences[:3] == [[0, 0, 3], [1], [2]]


@pytest.mark.parametrize(
    ("names", "usual"),
    [
        (["Holt", "Holt", "Miss Clara Holt", "Clara"], "Clara Holt"),
        (["Mrs. John Maddox", "Mrs. Maddox", "Mrs. Maddox"], "Mrs. John Maddox"),
        (["Mr. Holt", "Holt", "Mr. Holt"], "Mr. Holt"),
        (["NORA", "NORA", "Nora"], "Nora"),
        (["Holt", "Holt", "Ann Lee"], "Holt"),
        (["Duke of York", "York", "Duke of York"], "Duke of York"),
    ],
)
def test_the_usual_name(names, usual):
    assert usual_name(names) == usual


@pytest.mark.parametrize(
    ("head", "tag", "phrase", "name"),
    [
        ("Paul", "NNP", "Pope John Paul II (; born 1920 )", "Pope John Paul II"),
        ("King", "NNP", "the young Ada King , a mathematician", "Ada King"),
        ("Bank", "NNP", "The Bank of England in its report", "Bank of England"),
        ("man", "NN", "a man in grey who smiled", "a man in grey"),
    ],
)
def test_a_ports_name_is_clean(head, tag, phrase, name):
    assert name_of(Port("S", head, pos=tag, phrase=phrase)) == name


@pytest.mark.usefixtures("parser")
def test_type_and_gender_are_the_whole_persons_and_need_evidence():
    (document,) = resolved(
        parsed(
            "Helen Paris taught music. Paris opened a school, and her pupils won prizes. Robert Dunn sold maps."
        )
    )
    found = {verb.lemma: verb.ports[0] for verb in document.verbs}
    assert found["open"].predicted_name == "Helen Paris" and found["teach"].predicted_aliases == ("Paris",)
    assert (found["open"].predicted_type, found["open"].predicted_gender) == ("person", "female")
    assert (found["sell"].predicted_type, found["sell"].predicted_gender) == ("person", "")


@pytest.mark.usefixtures("parser")
@pytest.mark.parametrize(
    ("opening", "refrain", "one", "other"),
    [
        ("Tom Holt came.", "Tom walked with Mr. Holt. Tom smiled.", "Tom", "Mr. Holt"),
        ("Mr. Simon Tull came.", "Mr. Tull sat down. Dr. Tull stood up.", "Mr. Tull", "Dr. Tull"),
        ("Sir Hugh Porter came.", "Sir Hugh sat down. Mr. Porter stood up.", "Sir Hugh", "Mr. Porter"),
        ("Lady Catherine Dacre came.", "Lady Catherine frowned. Kitty laughed.", "Lady Catherine", "Kitty"),
        ("Mr. Barrow came.", "Barrow shook her head. Mr. Barrow left.", "Barrow", "Mr. Barrow"),
        ("He read Maddox v. Holt.", "Mr. Maddox sat down. Mr. Holt stood up.", "Mr. Maddox", "Mr. Holt"),
    ],
)
def test_two_whom_the_narrator_keeps_apart_are_two(opening, refrain, one, other):
    found = map(set, names_in(" ".join(["Ann Lee woke. Ann rose. Ann dressed.", opening, *[refrain] * 20])))
    assert [len(names & {one, other}) for names in found if names & {one, other}] == [1, 1]


@pytest.mark.usefixtures("parser")
def test_honours_are_no_part_of_a_name():
    assert ["Edwin Tull", "Tull"] in names_in("Edwin Tull FRS FRSE was a chemist. Tull died in Leeds.")
