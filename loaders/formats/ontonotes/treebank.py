"""What both layouts of OntoNotes do with their trees."""

from verbmotif.loaders.syntax.english import universal_tag
from verbmotif.loaders.syntax.trees import Token
from verbmotif.support.errors import InputError


def part_id(name: str, number: str) -> str:
    return f"{name}.{number.zfill(3) if number.isdecimal() else number}"


def genre_of(name: str) -> str:
    return name.partition("/")[0] if "/" in name else ""


def check_english_trees(tokens: list[Token], file: str, line: int) -> None:
    foreign_tags = sum(not universal_tag(token.pos) for token in tokens)
    foreign_words = sum(token.form[:1].isalpha() and token.form[0] > "\u024f" for token in tokens)
    if foreign_words > len(tokens) / 2 or (foreign_tags > len(tokens) / 4 and foreign_tags > 5):
        cause = "only English trees with Penn Treebank tags can be read: for other languages use CoNLL-U"
        raise InputError(file, line, cause)


def leave_unattached(tokens: list[Token]) -> None:
    for token in tokens:
        token.upos = universal_tag(token.pos) or "X"
