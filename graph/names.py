"""What to call an entity that has several names. The titles are English, with the foreign ones that English keeps."""

import re
from collections import Counter
from collections.abc import Sequence

from verbmotif.graph.lexicon import by_word

MALE, FEMALE = "male", "female"
PRONOUN_GENDERS = {"he": MALE, "she": FEMALE}
_TITLES = {
    MALE: "mr mister master sir lord monsieur signor signore senor señor herr king prince emperor duke count earl "
    "baron viscount marquis marquess archduke tsar czar sultan shah sheikh pope father brother uncle squire "
    "grandfather grandpa papa",
    FEMALE: "mrs ms miss missus madam madame mme mlle mademoiselle signora signorina senora señora frau fraulein "
    "fräulein dona doña dame lady mistress queen princess empress duchess countess baroness viscountess "
    "marchioness archduchess mother sister aunt auntie widow grandmother grandma granny mamma",
    "": "admiral ambassador archbishop bishop cap'n capt captain cardinal chairman chancellor chief coach col colonel "
    "commander commissioner commodore congressman congresswoman constable corporal councillor cousin deacon "
    "detective director doc doctor dr elder gen general gov governor hon inspector judge justice lieutenant lt maj "
    "major marshal mayor minister officer parson pastor premier president private prof professor rabbi rep "
    "representative rev reverend saint secretary sen senator sergeant sgt sheriff speaker st superintendent vicar",
}
# The gender that each title shows, if any.
TITLES = by_word(**_TITLES)
# A wife may go by her husband's names, so these titles are part of hers.
MARRIED = frozenset(
    {"mrs", "missus", "madam", "madame", "mme", "signora", "senora", "señora", "frau", "widow"}
)
PARTICLES = frozenset(
    {
        "de",
        "da",
        "di",
        "du",
        "del",
        "della",
        "der",
        "den",
        "van",
        "von",
        "la",
        "le",
        "bin",
        "ibn",
        "al",
        "el",
        "y",
        "dos",
    }
)

# Before a single name, these make no full one.
_NO_GIVEN_NAMES = PARTICLES - {"al", "bin"} | {"the", "my", "old", "young", "little", "big", "poor", "dear"}
_GENERATION = re.compile(r",? (jr|sr|junior|senior|esq)\.?$", re.IGNORECASE)


def title_of(name: str) -> str:
    first, _, rest = name.partition(" ")
    title = first.lower().rstrip(".")
    return title if rest and title in TITLES else ""


def usual_name(names: Sequence[str]) -> str:
    """The commonest of the full names, else of all. The earliest wins a tie.

    A full name must have a word of the commonest one, so that one wrong link does not misname a long chain.
    """
    counts = Counter([name for name in names if not name.isupper()] or names)
    ((commonest, _),) = counts.most_common(1)
    words, full = set(_untitled(commonest).lower().split()), Counter[str]()
    for name, count in counts.items():
        if " " in (own := _untitled(name)) and not own[0].islower() and words & set(own.lower().split()):
            full[name if title_of(name) in MARRIED else own] += count
    return full.most_common(1)[0][0] if full else commonest


def full_name(name: str) -> str:
    """The form by which one person is known in any document, or "" for "Ann", "Mr. Holt" and "Duke of York"."""
    name = name.title() if name.isupper() else name
    title, bare = title_of(name), _untitled(name)
    words = _GENERATION.sub("", bare).replace(".", ". ").split()
    if len(words) < 2 or title_of(bare) or words[0].lower() in _NO_GIVEN_NAMES:
        return ""
    is_name = all(word[0].isupper() or word.split("-")[0] in PARTICLES | {"of", "the"} for word in words)
    # One initial tells no more than a surname does.
    if not (is_name and words[0][0].isupper()) or (len(words) == 2 and len(words[0].rstrip(".")) == 1):
        return ""
    bare = " ".join(bare.replace(".", ". ").split())
    return f"{title.capitalize()} {bare}" if title in MARRIED else bare


def _untitled(name: str) -> str:
    """ "Duke of York" and "Henry VIII" have no shorter form."""
    while title_of(name) and not name.partition(" ")[2].startswith("of "):
        name = name.partition(" ")[2]
    return name
