"""What filters ask about verbs and ports. Stores keep the answers. The word lists are English and model-written."""

from functools import lru_cache

from verbmotif.graph.document import PARTICIPANTS, Document, Port, Verb
from verbmotif.graph.sentences import NO_ANALYSIS, analysis_of


def by_word(**lists: str) -> dict[str, str]:
    """The name of the list that each word is in."""
    return {word: name for name, words in lists.items() for word in words.split()}


# The subject form of each personal pronoun.
PRONOUNS = by_word(
    i="i me my mine myself",
    we="we us our ours ourselves",
    you="you your yours yourself yourselves thou thee thy",
    he="he him his himself",
    she="she her hers herself",
    it="it its itself",
    they="they them their theirs themselves themself",
)
# The classes of GUM, ACE, OntoNotes and CoreNLP, in lower case.
_CLASSES = {
    "person": "person per",
    "animal": "animal",
    "organization": "organization organisation org",
    "place": "place location loc gpe fac facility city country state_or_province",
    "time": "time date duration",
    "thing": "thing object substance plant abstract event product work_of_art law language money percent quantity "
    "veh wea",
}
_TYPE_OF_CLASS = by_word(**_CLASSES)
_TYPE_OF_WORD = dict.fromkeys(PARTICIPANTS, "person") | by_word(
    person="he him himself she her herself who whom "
    "someone somebody anyone anybody everyone everybody nobody person people man woman child boy girl baby "
    "mother father parent son daughter brother sister wife husband friend student teacher professor doctor "
    "patient lawyer judge officer official minister president king queen leader member worker author writer "
    "artist actor player soldier driver victim suspect researcher scientist founder",
    animal="animal dog cat horse bird cow sheep pig",
    organization="company firm corporation organization organisation government ministry agency council "
    "committee party university college institute association society club team band army",
    place="city town village country region island",
)
_THING_PRONOUNS = {"it", "itself", "which", "what"}
ENTITY_TYPES = tuple(_CLASSES)
ANIMACIES = ("animate", "inanimate")

_SEMI_MODALS = {"going", "gon", "have", "has", "had", "having", "got", "supposed", "ought", "used"}
_FUSED = {"gonna", "gotta", "hafta"}
_FILLERS = {"know": "you", "see": "you", "mean": "i", "guess": "i"}
_LIGHT_OBJECTS = {
    "take": {"place", "part", "care", "look", "step", "action", "advantage", "walk", "break"},
    "make": {"decision", "sense", "use", "effort", "attempt", "mistake", "choice", "progress", "appearance"},
    "have": {"look", "effect", "impact", "fun", "chat", "try"},
    "give": {"rise", "birth", "way", "try", "look"},
    "pay": {"attention", "visit"},
}
_NOUN_OPENERS = {
    "the",
    "a",
    "an",
    "this",
    "that",
    "my",
    "your",
    "his",
    "her",
    "its",
    "our",
    "their",
    "him",
    "them",
}
_LIGHT_LEMMAS = {"go", "get", "suppose", "ought", "use", "gon", *_FUSED, *_FILLERS, *_LIGHT_OBJECTS}


def entity_type(port: Port, *, predicted: bool = False) -> str:
    """By the annotated class or the `predicted` entity, else the named-entity type, else the word. Or ""."""
    return _described(port.predicted_type * predicted or port.sem_class, port.ner, port.lemma or port.tok)[0]


def animacy(port: Port, *, predicted: bool = False) -> str:
    return _described(port.predicted_type * predicted or port.sem_class, port.ner, port.lemma or port.tok)[1]


def folded(word: str) -> str:
    """As the lists have it. "US" and "IT" are no pronouns."""
    return word if len(word) > 1 and word.isupper() else word.lower()


@lru_cache(maxsize=1 << 16)
def _described(sem_class: str, ner: str, word: str) -> tuple[str, str]:
    word = folded(word)
    kind = (
        _TYPE_OF_CLASS.get(sem_class.lower())
        or _TYPE_OF_CLASS.get(ner.lower())
        or _TYPE_OF_WORD.get(word, "")
    )
    if kind in ("person", "animal"):
        return kind, "animate"
    return kind, "inanimate" if kind or word in _THING_PRONOUNS else ""


def light_verbs(document: Document) -> list[bool]:
    """For each verb, whether it is used as a light verb, a semi-modal or a filler."""
    lines, trees = document.text.split("\n"), document.trees.split("\n")

    def sentence(of: list[str], verb: Verb) -> list[str]:
        return of[verb.sent_idx].split() if verb.sent_idx is not None and 0 <= verb.sent_idx < len(of) else []

    return [
        verb.lemma in _LIGHT_LEMMAS and _is_light(verb, sentence(lines, verb), sentence(trees, verb))
        for verb in document.verbs
    ]


def _is_light(verb: Verb, words: list[str], tree: list[str]) -> bool:
    form = verb.tok.lower()
    heads = {port.gram_fct: (port.lemma or port.tok).lower() for port in verb.ports}
    if form in _FUSED or heads.get("D") in _LIGHT_OBJECTS.get(verb.lemma, ()):
        return True
    if verb.tok_idx is None or not 0 <= verb.tok_idx < len(words):
        return False
    following, after = [*words[verb.tok_idx + 1 : verb.tok_idx + 3], "", ""][:2]
    before = words[verb.tok_idx - 1].lower() if verb.tok_idx else ""
    analyses = list(map(analysis_of, tree))
    parsed = len(analyses) == len(words) and NO_ANALYSIS not in analyses
    if form in _SEMI_MODALS and following.lower() in ("to", "na", "ta"):
        # "was used to cut it", "got to know her"
        if (form == "used" and verb.voice == "passive") or (form == "got" and following.lower() == "to"):
            return form == "got" and before.lstrip("'\u2019") in ("have", "has", "ve", "s")
        if parsed:
            upos, _, relation, *_ = analyses[verb.tok_idx + 1]
            return upos != "ADP" and relation != "case"
        return form != "going" or (after.islower() and after not in _NOUN_OPENERS)
    if form in _FILLERS and heads == {"S": _FILLERS[form]} and not verb.negated:
        if before != _FILLERS[form]:
            return False
        if parsed:
            return not any(
                head == verb.tok_idx and rel in ("ccomp", "xcomp") for *_, rel, head, _ in analyses
            )
        return not following[:1].isalnum()
    return False
