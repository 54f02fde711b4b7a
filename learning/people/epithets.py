"""Characters who go by a description, such as "the Queen" or "the tall soldier"."""

from collections import Counter, defaultdict

from verbmotif.learning.people.mentions import phrase_start
from verbmotif.learning.people.persons import Persons
from verbmotif.learning.people.story import Story
from verbmotif.loaders.syntax.english import words

# These fit so many people that they must be said far more often.
_VAGUE = words("man woman girl lady gentleman boy child fellow stranger other latter former voice one")
# How many quotations a description must be said to speak: with a capital, without, and if it is vague.
_TAGS = 2, 5, 15
_SHARE = 0.45


def find_epithets(story: Story, first: Persons) -> list[tuple[list[int], int]]:
    """The mentions of each, and the named person that a `first` decision gave most of them to, or -1."""
    text, groups = story.text, defaultdict[tuple[str, ...], list[int]](list)
    for mention in story.mentions:
        if mention.kind == "noun" and mention.determiner == "the" and mention.describes < 0:
            phrase = text.forms[phrase_start(text, mention) : mention.stop]
            if phrase[0].lower() == "the" and text.word(mention.stop) != "of":
                groups[tuple(phrase[1:])].append(mention.number)
    found = []
    for key, own in groups.items():
        least = _TAGS[0] if key[-1].istitle() else _TAGS[2] if key[-1] in _VAGUE else _TAGS[1]
        if sum(number in story.tags for number in own) >= least:
            named = Counter(first[number] for number in own if first.is_named(number))
            person, count = max(named.items(), key=lambda item: item[1], default=(-1, 0))
            found.append((own, person if count >= _SHARE * len(own) else -1))
    return found
