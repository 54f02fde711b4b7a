"""What the words around a quotation say of who speaks it, and to whom."""

from bisect import bisect_left
from dataclasses import dataclass, field

from verbmotif.learning.features.text import Text
from verbmotif.learning.people.mentions import SUBJECTS, Mention
from verbmotif.learning.people.quotations import Quotation
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.events.verb_classes import SPEECH
from verbmotif.loaders.syntax.lemmas import lemma

_SAYING = SPEECH | words(
    "tell speak go put ejaculate entreat venture comment state persist assent echo read sing"
)
_LEADING = words(", : -- \N{EM DASH}")
_SHARING = ("conj", "advcl", "xcomp", "dep", "acl", "acl:relcl")
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "PRON", "INTJ")
_TAG_TOKENS = 9


@dataclass(slots=True)
class Turn:
    """Quotations of one speaker in a row. The other numbers are those of mentions, or -1."""

    quotations: list[int]
    start: int
    stop: int
    outer: int  # the quotation that it is in
    tag: int = -1  # who "said" it
    listener: int = -1  # to whom, by the tag
    actor: int = -1  # the subject of the narration beside it, in its paragraph
    before: int = -1  # the subject of the narration since the turn before
    inside: list[int] = field(default_factory=list)


def find_turns(text: Text, quotations: list[Quotation], mentions: list[Mention]) -> list[Turn]:
    """In the order in which they start. Titles and words in scare quotes are none."""
    reader, turns, latest = _Reader(text, quotations, mentions), list[Turn](), dict[int, Turn]()
    of_quotation: dict[int, Turn] = {}
    for number, quotation in enumerate(quotations):
        outer = reader.outer[number]
        previous = latest.get(outer)
        tag = -1 if quotation.continues and previous else reader.tag(number)
        if previous and reader.goes_on(previous, quotation, tag):
            turn = previous
            turn.quotations.append(number)
            turn.stop = quotation.stop
        elif tag >= 0 or reader.is_speech(quotation):
            turn = latest[outer] = Turn([number], quotation.start, quotation.stop, outer)
            turn.actor, turn.before = reader.actors(turn, previous.stop if previous else -1)
            turns.append(turn)
        else:
            continue
        of_quotation[number] = turn
        if tag >= 0 and (turn.tag < 0 or (mentions[tag].name and not mentions[turn.tag].name)):
            turn.tag, turn.listener = tag, reader.listener(mentions[tag])
    for mention in mentions:
        if mention.quotation in of_quotation:
            of_quotation[mention.quotation].inside.append(mention.number)
    return turns


class _Reader:
    def __init__(self, text: Text, quotations: list[Quotation], mentions: list[Mention]) -> None:
        self.text, self.quotations, self.mentions = text, quotations, mentions
        self.places = [mention.start for mention in mentions]
        self.heads = {mention.place: mention for mention in mentions}
        self.marks = sorted(place for quotation in quotations for place in (quotation.start, quotation.stop))
        self.outer: list[int] = []
        around: list[int] = []
        for number, quotation in enumerate(quotations):
            while around and quotations[around[-1]].stop <= quotation.start:
                around.pop()
            self.outer.append(around[-1] if around else -1)
            around.append(number)

    def between(self, start: int, stop: int, outer: int) -> list[Mention]:
        found = self.mentions[bisect_left(self.places, start) : bisect_left(self.places, stop)]
        return [mention for mention in found if mention.quotation == outer]

    def is_speech(self, quotation: Quotation) -> bool:
        text, first = self.text, quotation.start + 1
        if quotation.label >= 0 or quotation.stop - first > 12:
            return True
        if first >= quotation.stop:
            return False
        inline = (
            not text.is_punctuation(quotation.start - 1)
            and text.first[text.sentence[first]] < quotation.start
        )
        return not inline and text.is_punctuation(quotation.stop - 1)

    def tag(self, number: int) -> int:
        quotation, outer = self.quotations[number], self.outer[number]
        if quotation.label >= 0:
            named = self.between(quotation.label, quotation.start, outer)
            return named[0].number if named else -1
        if self._is_title(quotation):
            return -1
        found = self._tag_after(quotation, outer) or self._tag_before(quotation, outer)
        return found.number if found else -1

    def _is_title(self, quotation: Quotation) -> bool:
        """As in 'she sang "I Love You"': capitals, and no punctuation to lead into it or to end it."""
        text, inside = self.text, range(quotation.start + 1, quotation.stop)
        if not inside or text.is_punctuation(quotation.start - 1) or text.is_punctuation(quotation.stop - 1):
            return False
        return all(text.forms[place][0].isupper() for place in inside if text.upos[place] in _CONTENT)

    def _tag_after(self, quotation: Quotation, outer: int) -> Mention | None:
        text, first = self.text, quotation.stop + 1
        first += text.word(first) in (",", "--", "\N{EM DASH}")
        if first >= len(text) or text.paragraph[first] != text.paragraph[quotation.stop - 1]:
            return None
        following = bisect_left(self.marks, first)
        stop = min(first + _TAG_TOKENS, len(text), *self.marks[following : following + 1])
        stop = next((place for place in range(first, stop) if text.words[place] in (".", ";", ":")), stop)
        verbs = [place for place in range(first, stop) if text.upos[place] == "VERB" or self._says(place)]
        ending = text.word(quotation.stop - 1)
        if not verbs or text.words[first] in ("and", "but", "or", "which", "as", "when", "for", "so"):
            return None
        says = any(map(self._says, verbs[:2]))
        is_open = ending == "," or text.word(quotation.stop + 1) == ","
        if not (says and ending != ".") and not (
            self.is_speech(quotation) and (is_open or text.forms[first].islower())
        ):
            return None
        for mention in self.between(first, stop, outer):
            if text.relation[mention.place] in ("nmod:poss", "compound") and mention.head not in (
                "he",
                "she",
                "i",
            ):
                continue
            if (
                mention.head in ("him", "her", "me", "himself", "herself")
                or text.upos[mention.start - 1] == "ADP"
            ):
                return None
            return mention
        return None

    def _tag_before(self, quotation: Quotation, outer: int) -> Mention | None:
        text, last = self.text, quotation.start - 1
        if last < 0 or not (text.words[last] in _LEADING or self._says(last)):
            return None
        earlier = bisect_left(self.marks, quotation.start)
        start = max(last - 60, 0, *(place + 1 for place in self.marks[max(earlier - 1, 0) : earlier]))
        start = next((place for place in range(last - 1, start, -1) if text.words[place] == "."), start)
        follows_quotation = text.word(start - 1) in ('"', "'", "''") and text.forms[start].islower()
        if follows_quotation and text.word(start) not in ("and", "but"):
            # It is the tag of that quotation, which this one goes on with.
            return None
        for verb in range(last, start - 1, -1):
            if self._says(verb) and (subject := self._subject(verb)) and subject.quotation == outer:
                return subject
        subjects = [m for m in self.between(start, last, outer) if text.relation[m.place] == "nsubj"]
        return subjects[0] if subjects and self.is_speech(quotation) else None

    def _says(self, place: int) -> bool:
        text = self.text
        if not text.pos[place].startswith("VB"):
            return text.words[place] in ("said", "cried", "replied", "says")
        return lemma(text.forms[place], text.pos[place]) in _SAYING

    def _subject(self, verb: int) -> Mention | None:
        text = self.text
        while verb >= 0:
            if (subject := text.child(verb, *SUBJECTS)) >= 0:
                return self.heads.get(text.head[verb] if text.words[subject] == "who" else subject)
            verb = text.head[verb] if text.relation[verb] in _SHARING else -1
        return None

    def listener(self, tag: Mention) -> int:
        """As in "she told him", "said he to Ann" and "he said, turning to his wife"."""
        text, following = self.text, bisect_left(self.marks, tag.stop)
        stop = min(tag.stop + 12, len(text), *self.marks[following : following + 1])
        for mention in self.between(tag.stop, stop, tag.quotation):
            if "." in text.words[tag.stop : mention.start] or text.relation[mention.place] == "nmod:poss":
                continue
            case, verb = text.word(text.child(mention.place, "case")), text.word(text.head[mention.place])
            if case in ("to", "at") or (
                not case and verb.startswith(("ask", "told", "tell", "address", "assur"))
            ):
                return mention.number if text.relation[mention.place] not in SUBJECTS else -1
        return -1

    def goes_on(self, turn: Turn, quotation: Quotation, tag: int) -> bool:
        text = self.text
        if quotation.continues or quotation.label >= 0:
            return quotation.continues
        if tag >= 0 and turn.tag >= 0:
            return False
        between = text.words[turn.stop + 1 : quotation.start]
        if text.has_paragraphs:
            if not between or text.paragraph[quotation.start] != text.paragraph[turn.stop - 1]:
                return False
            # Somebody else may have come up since.
            subjects = self._main_subjects(turn.stop, quotation.start, turn.outer)
            named = {m.head for m in subjects if m.name and m.number != turn.tag}
            return not named - {self.mentions[turn.tag].head} if turn.tag >= 0 else tag < 0 or not named
        if not between or turn.tag < 0 or tag >= 0 or self.mentions[turn.tag].place < turn.stop:
            return False
        return "." not in between[:-1]

    def actors(self, turn: Turn, since: int) -> tuple[int, int]:
        text = self.text
        before = self._main_subjects(max(since, turn.start - 150), turn.start, turn.outer)
        if not text.has_paragraphs:
            near = bool(before) and turn.start - before[-1].place < 25 and not text.forms[since + 1].islower()
            return (before[-1].number, -1) if near else (-1, -1)
        own = text.paragraph[turn.start]
        if before and text.paragraph[before[-1].place] == own:
            return before[-1].number, -1
        after = self._main_subjects(turn.stop, turn.stop + 30, turn.outer)
        actor = after[0].number if after and text.paragraph[after[0].place] == own else -1
        is_apart = bool(before) and (
            since < 0 or text.paragraph[before[-1].place] != text.paragraph[since - 1]
        )
        return actor, before[-1].number if is_apart else -1

    def _main_subjects(self, start: int, stop: int, outer: int) -> list[Mention]:
        """The first person that is a subject, or owns one, in each sentence."""
        text, found = self.text, dict[int, Mention]()
        for mention in self.between(start, stop, outer):
            place = text.head[mention.place] if text.relation[mention.place] == "nmod:poss" else mention.place
            is_main = text.relation[place] in SUBJECTS and text.relation[text.head[place]] not in (
                "advcl",
                "acl:relcl",
            )
            if is_main and (place == mention.place or place not in self.heads):
                found.setdefault(text.sentence[place], mention)
        return list(found.values())
