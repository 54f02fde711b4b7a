"""Characters who go by a description, such as "the Queen", "the tall soldier" or the narrator's "my aunt"."""

from collections import defaultdict

from verbmotif.learning.people.bearers import Bearer, meet
from verbmotif.learning.people.mentions import Mention, phrase_start
from verbmotif.learning.people.speakers import Choices
from verbmotif.learning.people.story import Story
from verbmotif.learning.people.words import SHORT_TITLES
from verbmotif.loaders.syntax.english import words

# These fit so many people that they must be said far more often.
_VAGUE = words("man woman girl lady gentleman boy child fellow stranger other latter former voice one")
# How many quotations a description must be said to speak: with a capital, without, and if it is vague.
_TAGS = 2, 5, 15
# The least mean score of a description's pairs with a name, and how far that must lead the next name's.
_LEAST, _LEAD = 0.09, 1.6
_SHORT_TITLES = {title: short for short, title in SHORT_TITLES.items()}


def find_epithets(story: Story, choices: Choices, narrator: list[int]) -> list[tuple[list[int], int]]:
    """The mentions of each, and the first mention of its name, or -1. It is none of the `narrator`'s."""
    text, groups = story.text, defaultdict[tuple[str, ...], list[Mention]](list)
    for mention in story.mentions:
        if mention.kind == "noun":
            start = phrase_start(text, mention)
            is_own = text.words[start] == "my" and mention.quotation < 0
            if (is_own or text.words[start] == "the") and text.word(mention.stop) != "of":
                groups[text.words[start], *text.forms[start + 1 : mention.stop]].append(mention)
    apposed = {own for one in story.mentions if one.describes >= 0 for own in (one.number, one.describes)}
    found = []
    for key, own in groups.items():
        least = _TAGS[0] if key[-1].istitle() else _TAGS[2] if key[-1] in _VAGUE else _TAGS[1]
        if sum(mention.number in story.tags for mention in own) >= least:
            # In "my sister, Mrs. Holt" the two do not meet.
            sentences = {text.sentence[one.place] for one in own}
            sentences -= {text.sentence[one.place] for one in own if one.number in apposed}
            found.append(([one.number for one in own], _name(story, choices, own, sentences, narrator)))
    return found


def _name(
    story: Story, choices: Choices, mentions: list[Mention], sentences: set[int], narrator: list[int]
) -> int:
    """By pairs with the name itself. Along chains, one wrong link would decide for all later mentions."""
    scores: dict[Bearer, float] = defaultdict(float)
    noun = mentions[0]
    for mention in mentions:
        pairs = reversed(choices.get(mention.number, ()))
        names = {story.bearer[target]: score for target, score in pairs if target in story.bearer}
        for bearer, score in names.items():
            scores[bearer] += score / len(mentions)
    titles = noun.head, _SHORT_TITLES.get(noun.head, noun.head)
    if story.text.forms[noun.place].istitle():
        # "The King" is as good as a name, so it is not the Hatter's, but may be King Edward's.
        scores = {
            bearer: score
            for bearer, score in scores.items()
            if bearer.has_title(titles) or any(noun.head in form.name for form in bearer.forms)
        }
    scores = {
        bearer: score * (1 + bearer.has_title(titles))
        for bearer, score in scores.items()
        if bearer.first not in narrator
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if not best or meet(sentences, best.sentences):
        return -1
    rivals = [own for one, own in scores.items() if one is not best and not meet(sentences, one.sentences)]
    return best.first if scores[best] >= max(_LEAST, _LEAD * max(rivals, default=0)) else -1
