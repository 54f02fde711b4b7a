"""Who the "I" of a story is, and who it is not."""

from collections import Counter

from verbmotif.learning.people.persons import Persons
from verbmotif.learning.people.story import Story

# Of so many "I", one will be misparsed or mislinked, so no single one may name the narrator.
_OFTEN = 150
# How often a second name, such as a pet name, must be called.
_CALLS = 10


def narrator_names(story: Story) -> list[int]:
    """Names that the narration hardly has, and that others call out just before or after "said I"."""
    mentions, turns, calls = story.mentions, story.turns, Counter[int]()
    is_own = [turn.tag >= 0 and mentions[turn.tag].kind == "i" for turn in turns]
    for number, turn in enumerate(turns):
        for called in turn.inside:
            if mentions[called].vocative and called in story.bearer:
                near = any(is_own[max(number - 1, 0) : number + 2])
                calls[story.bearer[called].first] += -3 if is_own[number] else near
    is_long = len(_narrated(story, "i")) > _OFTEN
    found: list[int] = []
    for first, count in calls.most_common(8):
        own = story.bearer[first].mentions
        least = max(len(own) / 5, _CALLS) if found else max(len(own) / 20, 2 * is_long)
        if count >= least and sum(mention.quotation < 0 for mention in own) <= len(own) / 4:
            found.append(first)
    return found


def introduce_narrator(story: Story, persons: Persons, narrator: int, names: list[int]) -> None:
    own, others = _narrated(story, "i"), _narrated(story, "he", "she")
    for name in names:
        persons.add_name(narrator, name)
    if len(own) > _OFTEN:
        persons.settle(narrator)
    # A few "I" among many "he" are thoughts, or speech whose marks were missed.
    if len(own) > len(others) / 4:
        for other in others:
            persons.keep_apart(other, narrator)


def _narrated(story: Story, *kinds: str) -> list[int]:
    return [one.number for one in story.mentions if one.kind in kinds and one.quotation < 0]
