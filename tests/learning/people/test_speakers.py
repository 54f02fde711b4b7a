"""Quotations, who speaks them, and whom "I" and "you" stand for."""

import pytest
from parsed import parsed, resolved, story_of, who

pytestmark = pytest.mark.usefixtures("parser")

MARKS = ['""', "“”", "‘’", "''", "«»", ("``", "''")]  # noqa: RUF001


def quoted(text):
    story = story_of(text)
    return [(own.depth, story.text.written(own.start + 1, own.stop)) for own in story.quotations]


@pytest.mark.parametrize("marks", MARKS)
def test_any_marks_give_the_same_people(marks):
    text = (
        "{0}I sold the mill, Edgar,{1} said Harriet.\n\n{0}You cheated me.{1}\n\n{0}I warned you.{1}\n\n"
        "{0}I trusted the boys' uncle.{1}"
    )
    found = who(text.format(*marks))
    assert [found[event] for event in ("sell.S", "cheat.S", "warn.S")] == ["Harriet"] * 3
    assert [found[event] for event in ("cheat.D", "trust.S")] == ["Edgar"] * 2


def test_apostrophes_open_and_close_nothing():
    assert quoted("'Tis the boys' boat, and I told 'em so in the '90s.") == []


def test_a_speech_of_several_paragraphs_has_one_speaker():
    found = who(
        '"Tell me, Martin," said Alice.\n\n"I sailed in May.\n\n"I landed in June.\n\n"I married in July."\n\n'
        '"I guessed it."'
    )
    assert [found[f"{verb}.S"] for verb in ("sail", "land", "marry", "guess")] == ["Martin"] * 3 + ["Alice"]


def test_marks_with_spaces_around_them_do_not_go_astray_after_an_open_paragraph():
    text = 'Ann said , " I am here . " I am tired , you know , " she added . Tom left . " Why ? " he asked .'
    assert [words for _, words in quoted(text)] == ["I am here .", "I am tired , you know ,", "Why ?"]


def test_a_quotation_within_another_has_its_own_speaker():
    found = who('"I met Walter," said Susan. "\'I lost the key,\' said Walter, and I laughed."')
    assert [found[f"{verb}.S"] for verb in ("meet", "lose", "laugh")] == ["Susan", "Walter", "Susan"]


def test_a_later_tag_settles_the_turns_before_it():
    found = who(
        'Emma and Hugh sat by the fire.\n\n"I bought a horse."\n\n"I sold mine."\n\n"I ride daily," said Emma.\n\n'
        '"I walk," said Hugh.'
    )
    assert (found["buy.S"], found["sell.S"]) == ("Emma", "Hugh")


def test_the_narrator_is_a_person_with_the_name_that_others_call():
    found = who(
        'I entered the shop.\n\n"You forgot the parcel, Mr. Dacre," said Lucy.\n\n"I know," said I.\n\n'
        "I carried it home."
    )
    assert {found[event] for event in ("enter.S", "forget.S", "know.S", "carry.S")} == {"Mr. Dacre"}


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("labels", [("HOST", "MS. OKAFOR"), ("Host", "Ms. Okafor")])
def test_a_transcripts_labels_name_the_speakers(labels, gap):
    lines = "I read your book.", "I wrote it in Lagos.", "You thanked me in it.", "I owed you that."
    (document,) = resolved(parsed(gap.join(f"{labels[n % 2]}: {line}" for n, line in enumerate(lines))))
    verbs = {verb.lemma: verb for verb in document.verbs}
    speakers = [verbs[lemma].predicted_speaker for lemma in ("read", "write", "thank", "owe")]
    assert speakers == [*labels, *labels]
    assert [port.predicted_name for port in verbs["thank"].ports] == [labels[1], labels[0]]


def test_a_title_in_quotation_marks_is_no_speech():
    story = story_of('Ann Lee sang "I Love You" and "Blue Moon" in Leeds. Note: she was ill.')
    assert len(story.quotations) == 2 and not story.turns
