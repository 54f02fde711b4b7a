"""The mentions that a document's trees give: every pronoun, name and noun, whether or not it is a port."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from verbmotif.learning.features import lexicon
from verbmotif.learning.features.context import GENDERS, THIRD_PERSON
from verbmotif.learning.features.lexicon import DEFINITE
from verbmotif.learning.features.text import Text
from verbmotif.loaders.syntax.english import words

Words = frozenset[str]

NO_WORDS: Words = frozenset()
_IN_NAME = words("compound flat amod nummod")
_MODIFIERS = _IN_NAME | {"nmod", "nmod:poss"}
_NO_NAME = words("the of and for inc inc. corp corp. co. ltd ltd. jr jr. sr. 's - poor dear little old young")
_PRONOUN_GENDERS = {"he": "Masc", "she": "Fem", "it": "Neut"}


@dataclass(slots=True)
class TreeMention:
    """Unlike the `Mention` of a document, it owes nothing to the annotation."""

    sentence: int
    token: int
    kind: str  # pronoun, name or noun
    head: str  # in lower case; of a personal pronoun, its subject form
    relation: str
    governor: int = -1
    plural: bool = False
    gender: str = ""  # Masc, Fem, or Neut for what is no person
    person: bool = False
    definite: bool = False
    indefinite: bool = False
    name: tuple[str, ...] = ()  # without titles and initials
    title: str = ""
    modifiers: Words = NO_WORDS
    describes: int = -1  # the token that it is an apposition to, or is said to be


def tree_mentions(text: Text) -> Iterator[TreeMention]:
    """In text order. A verb's argument is a mention whatever its tag."""
    arguments = set(text.arguments)
    for place, (upos, relation) in enumerate(zip(text.upos, text.relation, strict=True)):
        if (
            (upos in ("NOUN", "PROPN") and relation not in _IN_NAME and relation != "fixed")
            or (upos == "PRON" and lexicon.PERSONAL.get(text.words[place]) in THIRD_PERSON)
            or (place in arguments and relation)
        ):
            yield _mention(text, place)


def port_mention(
    sentence: int, token: int, kind: str, word: str, role: str, phrase: str, tag: str
) -> TreeMention:
    """What a port alone tells, where a document has no trees."""
    relation = "nsubj" if role == "S" else "obj"
    mention = TreeMention(sentence, token, kind, word.lower(), relation, plural=tag in ("NNS", "NNPS"))
    forms = phrase.split(" ") if word in phrase.split(" ") else [word]
    before = forms[: forms.index(word)]
    if kind == "name":
        _add_name(mention, [form for form in forms[: len(before) + 3] if form[:1].isupper()] or [word])
    mention.definite = bool(before) and before[0].lower() in DEFINITE
    mention.indefinite = bool(before) and before[0].lower() in ("a", "an")
    _add_agreement(mention, "O")
    return mention


def _mention(text: Text, place: int) -> TreeMention:
    forms, upos, sentence = text.forms, text.upos[place], text.sentence[place]
    kind, first = "name" if upos == "PROPN" else "pronoun" if upos == "PRON" else "noun", text.first[sentence]
    governor, plural = max(text.head[place] - first, -1), text.pos[place] in ("NNS", "NNPS")
    mention = TreeMention(
        sentence, place - first, kind, forms[place].lower(), text.relation[place], governor, plural
    )
    if mention.relation == "appos":
        mention.describes = governor
    modifiers, in_name, marked, copula, subject = [], [place], False, False, -1
    for child in text.children.get(place, ()):
        dependent, word = text.relation[child], forms[child].lower()
        if dependent == "det":
            mention.definite, mention.indefinite = word in DEFINITE, word not in DEFINITE
        elif dependent in _MODIFIERS:
            mention.definite |= dependent == "nmod:poss"
            modifiers.append(lexicon.PERSONAL.get(word, word))
            if kind == "name" and _continues_name(child, place, forms, dependent):
                in_name += [child, *(c for c in text.children.get(child, ()) if text.relation[c] in _IN_NAME)]
        elif dependent == "nsubj":
            subject = child - first
        else:
            mention.plural |= dependent == "conj"
            marked, copula = marked or dependent == "case", copula or dependent == "cop"
    if copula and not marked:
        mention.describes = subject
    if modifiers:
        mention.modifiers = frozenset(modifiers)
    if kind == "name":
        _add_name(mention, [forms[at] for at in sorted(in_name) if not forms[at].islower()] or [forms[place]])
    _add_agreement(mention, text.ner[place])
    return mention


def _continues_name(child: int, head: int, forms: list[str], relation: str) -> bool:
    """A title is an `nmod` before its name, and "of Chicago" is one after "University"."""
    if relation != "nmod":
        return relation in _IN_NAME
    return child == head - 1 or (child > head and forms[head + 1] == "of")


def _add_name(mention: TreeMention, forms: Sequence[str]) -> None:
    name = [word for form in forms if (word := form.lower()) not in _NO_NAME] or [forms[-1].lower()]
    for place in reversed(range(len(name) - 1)):
        if name[place].rstrip(".") in lexicon.TITLES:
            mention.title, name = name[place].rstrip("."), name[place + 1 :]
            break
    bare = [word.replace(".", "") for word in name]
    mention.name = tuple(word for word in bare if len(word) > 1 or word.isdigit()) or tuple(name)


def _add_agreement(mention: TreeMention, ner: str) -> None:
    if mention.kind == "pronoun":
        mention.head = lexicon.PERSONAL.get(mention.head, mention.head)
        mention.gender = _PRONOUN_GENDERS.get(mention.head, "")
        mention.plural = mention.head in ("we", "they", "these", "those")
    elif mention.kind == "name":
        if ner in ("O", "PERSON", "PER") or mention.title:
            mention.gender = GENDERS.get(mention.title) or GENDERS.get(mention.name[0], "")
        mention.person = bool(mention.title) or ner in ("PERSON", "PER")
    else:
        mention.person = mention.head in lexicon.PEOPLE
        mention.gender = GENDERS.get(mention.head, "") if mention.person else ""
    if mention.plural:
        mention.gender = ""
    mention.person |= mention.gender in ("Masc", "Fem")
