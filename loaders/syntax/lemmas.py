"""English lemmas for files that have none."""

from functools import lru_cache

from verbmotif.loaders.syntax.english import straighten

_INFLECTED = {"VBD": "VERB", "VBG": "VERB", "VBN": "VERB", "VBZ": "VERB", "NNS": "NOUN"}
# Clitics, the halves of "gonna", and the pronouns' cases, as Universal Dependencies lemmatises them.
IRREGULAR = {
    **dict.fromkeys(("am", "are", "is", "was", "were", "been", "being", "ai", "'m", "'re", "'s"), "be"),
    **{"'ve": "have", "'d": "have", "gon": "go", "wan": "want"},
}
_PRONOUNS = {"i": "I", "me": "I", "us": "we", "'s": "we", "him": "he", "her": "she", "them": "they"}


def mended(given: str, form: str, pos: str) -> str:
    """spaCy's lemma. It leaves some forms as they are, such as "forgot" and "swam"."""
    return lemma(form, pos) if pos in ("VBD", "VBN", "VBG") and given.lower() == form.lower() else given


@lru_cache(maxsize=1 << 16)
def lemma(form: str, pos: str) -> str:
    """The lemma of a word with this Penn Treebank tag."""
    if pos in ("NNP", "NNPS", ""):
        return form
    word = straighten(form).lower()
    if pos == "PRP":
        return _PRONOUNS.get(word, word)
    if pos.startswith("VB") and word in IRREGULAR:
        return IRREGULAR[word]
    if pos == "NNS" and word == "people":
        return "person"
    if pos not in _INFLECTED or not word[-1:].isalpha():
        return word
    # Slow to import, and most corpora have lemmas.
    from lemminflect import getLemma  # type: ignore[import-untyped]

    lemmas: tuple[str, ...] = getLemma(word, _INFLECTED[pos])
    # "found" and "saw" are verbs of their own, but not with a past tense tag.
    return next((candidate for candidate in lemmas if candidate and candidate != word), word)
