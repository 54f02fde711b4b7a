"""What Penn Treebank tags and English function words tell, for sources without UD features."""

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

NEGATIONS = frozenset({"not", "n't", "n\N{RIGHT SINGLE QUOTATION MARK}t", "never"})
RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})


def universal_tag(pos: str) -> str:
    """Some parsers tag every "be", "have" and "do" AUX or AUXD, so the tree has to tell which are verbs."""
    return "VERB" if pos.startswith(("VB", "AUX")) else _UNIVERSAL_TAGS.get(pos, "")


def agreement(form: str, pos: str) -> tuple[str, str, str]:
    """Number, person and gender, as far as the word shows them."""
    if pos in ("PRP", "PRP$"):
        return _PRONOUN_AGREEMENT.get(form.lower(), ("", "", ""))
    if pos == "DT":
        return _DEMONSTRATIVES.get(form.lower(), ""), "", ""
    return _NOUN_NUMBERS.get(pos, ""), "", ""


def unescape(form: str) -> str:
    """The word behind a treebank spelling: -LRB- is a bracket, and OntoNotes writes "/." in speech."""
    return form[1] if form in ("/.", "/?", "/-") else _BRACKETS.get(form, form)
