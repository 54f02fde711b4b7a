"""All the rules, in their order."""

from verbmotif.loaders.syntax.cleaning import capitals, characters, markup, pages
from verbmotif.loaders.syntax.cleaning.edits import Cleaned

# Each with what the user is told of it. Characters and tags come first, since they hide words and lines.
_RULES = (
    ("mojibake", characters.mojibake),
    ("HTML", markup.tags),
    ("HTML", markup.entities),
    ("invisible characters", characters.invisible),
    ("ligatures", characters.ligatures),
    ("Project Gutenberg's header and licence", pages.gutenberg),
    ("subtitle cues", pages.cues),
    ("page heads and numbers", pages.page_breaks),
    ("double spacing", pages.double_spacing),
    ("words split at line ends", pages.split_words),
    ("footnote marks", markup.bracketed_notes),
    ("footnote marks", markup.raised_notes),
    ("marks of italics", markup.emphasis),
    ("missing spaces", characters.missing_spaces),
    ("text in capitals", capitals.capitals),
)


def clean(source: str) -> Cleaned:
    cleaned = Cleaned(source)
    for kind, rule in _RULES:
        cleaned = cleaned.edited(kind, rule(cleaned.text))
    return cleaned
