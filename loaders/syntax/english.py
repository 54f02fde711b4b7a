"""What Penn Treebank tags and English function words tell, for sources without UD features."""

import re

_UNIVERSAL = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT",
    "INTJ": "UH",
    "NUM": "CD",
    "PART": "TO POS",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "$ # SYM",
    "X": "FW LS XX ADD GW",
}
_UNIVERSAL_TAGS = {tag: upos for upos, tags in _UNIVERSAL.items() for tag in tags.split()}

FINITE_TAGS = ("VBD", "VBP", "VBZ", "MD")

# Number, person and gender.
_PRONOUNS = {
    ("Sing", "1", ""): "i me my mine myself",
    ("Plur", "1", ""): "we us our ours ourselves 's",
    ("", "2", ""): "you your yours ya",
    ("Sing", "2", ""): "yourself thou thee thy",
    ("Plur", "2", ""): "yourselves",
    ("Sing", "3", "Masc"): "he him his himself",
    ("Sing", "3", "Fem"): "she her hers herself",
    ("Sing", "3", "Neut"): "it its itself",
    ("Plur", "3", ""): "they them their theirs themselves 'em",
}
_PRONOUN_AGREEMENT = {word: features for features, words in _PRONOUNS.items() for word in words.split()}
_DEMONSTRATIVES = {"this": "Sing", "that": "Sing", "these": "Plur", "those": "Plur"}
_NOUN_NUMBERS = {"NN": "Sing", "NNP": "Sing", "NNS": "Plur", "NNPS": "Plur"}
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}

# Apostrophes and single quotes, double quotes, and hyphens. One character stays one, so offsets hold.
_TYPOGRAPHY = {
    "'": "\u2018\u2019\u201a\u201b\u02bc\u00b4\uff07",
    '"': "\u201c\u201d\u201e\u201f\u00ab\u00bb",
    "-": "\u2010\u2011",
}
_STRAIGHT = {ord(mark): plain for plain, marks in _TYPOGRAPHY.items() for mark in marks}

_PREFIXES = (
    "anti|co|counter|cross|de|dis|e|ex|inter|mis|non|out|over|post|pre|pro|re|self|semi|sub|un|under|vice"
)
# With its hyphen, before a word that has no other: "co-founded", "ex-wife", and the "a-hunting" of dialect.
PREFIX = re.compile(rf"(?<![\w-])(?i:(?:{_PREFIXES})-|a-(?=[a-z]+in[g']))(?=[^\W\d_]{{3,}}+(?!-\w))")

REFLEXIVE_ENDINGS = ("self", "selves")
# They head a clause as a noun does: "what she wrote".
FREE_RELATIVES = ("what", "whatever", "whoever")
NEGATIONS = frozenset({"not", "n't", "never"})


def straighten(text: str) -> str:
    """The text with a typewriter's apostrophes, quotes and hyphens, which parsers and word lists know."""
    return text if text.isascii() else text.translate(_STRAIGHT)


def universal_tag(pos: str) -> str:
    """Some parsers tag every "be", "have" and "do" AUX or AUXD, so the tree has to tell which are verbs."""
    return "VERB" if pos.startswith(("VB", "AUX", "VERB")) else _UNIVERSAL_TAGS.get(pos, "")


def agreement(form: str, pos: str) -> tuple[str, str, str]:
    """Number, person and gender, as far as the word shows them."""
    if pos in ("PRP", "PRP$"):
        return _PRONOUN_AGREEMENT.get(straighten(form).lower(), ("", "", ""))
    if pos == "DT":
        return _DEMONSTRATIVES.get(form.lower(), ""), "", ""
    return _NOUN_NUMBERS.get(pos, ""), "", ""


def unescape(form: str) -> str:
    """The word behind a treebank spelling: -LRB- is a bracket, and OntoNotes writes "/." in speech."""
    return form[1] if form in ("/.", "/?", "/-") else _BRACKETS.get(form, form)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pairs(text: str) -> dict[str, str]:
    """From "key:value key:value"."""
    return dict(pair.split(":") for pair in text.split())


PREPOSITIONS = words(
    "about across after against among around as at before behind between by during for from in into like of "
    "off on onto over since than through to toward towards under until upon with within without"
)
PHRASE_OPENERS = PREPOSITIONS | words(
    "a an the and or but that his her their its my our your is was are were"
)
# A bare noun phrase with such a head tells when: "left last week".
TIME_NOUNS = words(
    "second minute hour day night week weekend month quarter year decade century morning afternoon evening "
    "today tonight tomorrow yesterday time moment while season spring summer autumn fall winter semester "
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july "
    "august september october november december"
)
# These verbs take a stretch of time as their object.
TIME_TAKING_VERBS = words(
    "spend take have need waste give save get lose remember enjoy celebrate mark love like hate find use set "
    "make pass want allow require forget describe buy kill"
)
# Their lone object is the addressee or the one who is made to act: "told her (that ...)", "asked him to go".
ADDRESSEE_VERBS = words(
    "tell ask teach inform remind assure convince persuade warn notify advise urge promise instruct allow "
    "permit encourage cause"
)
# Even without a clause, a person who is their lone object is the addressee.
TELLING_VERBS = words("tell ask teach remind inform warn notify")
PERSON_NOUNS = words(
    "people person man woman child boy girl guy friend mother father mom dad wife husband son daughter "
    "everyone everybody someone somebody anyone anybody nobody reporter journalist student police court"
)
# They share no object: "go and get it".
MOTION_VERBS = words("go come try sit stand turn stop wait run walk stay rise")
# They embed questions: in "know what she wrote", "what" belongs to "wrote". Elsewhere it heads a relative.
QUESTION_VERBS = words(
    "know wonder ask tell see understand explain decide determine learn remember forget figure find show "
    "imagine guess care matter realize realise discover consider think say check examine investigate discuss"
)
# The subject of their clause is never their object, as it is in "made him go".
NEVER_RAISING_VERBS = words("say think know mean")
# "It seems that ...": their "it" refers to nothing.
IMPERSONAL_VERBS = words("seem appear happen turn matter follow occur")
# They can take two objects.
GIVING_VERBS = words(
    "give send show offer owe lend hand pay bring sell grant award cost tell ask teach promise deny charge "
    "fine buy get make leave save feed write read wish allow assign earn win guarantee serve pass spare "
    "afford provide present issue mail throw cause do take"
)
# In "called him a liar" the second noun phrase describes the first.
NAMING_VERBS = words("call name consider elect appoint declare dub label term deem title rename nickname")
# The noun phrase after them describes their subject.
LINKING_VERBS = words("become remain seem stay appear sound")
# Stanford's converter labels them `cop`, like "be".
STANFORD_COPULAS = LINKING_VERBS | words("resemble look feel smell taste get grow prove turn keep")


# What the lexicon of verbs, nouns, adjectives and adverbs lacks.
FUNCTION_WORDS = frozenset(_PRONOUN_AGREEMENT) | words(
    "a an the this that these those some any each every either neither both all no none other another such "
    "who whom whose which what whoever whatever whichever whenever wherever anyone anybody anything someone somebody "
    "something everyone everybody everything nobody nothing oneself and or but nor because although though while "
    "whilst whereas whether if unless until till since than as of in on at to for from by with within without into "
    "onto upon unto about above across after against along among amongst amid around before behind below beneath "
    "beside besides between beyond despite during except over per through throughout toward towards under versus via "
    "can cannot could may might must shall should will would ought ca wo sha ai am is are was were been not "
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion "
    "oh yes okay hello"
)
