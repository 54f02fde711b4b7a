"""The document model: verbs, their ports, and the coreference edges between ports.

A field's name in GraphML and in the graph is its camelCase form (`gram_fct` is `gramFct`), so a new field
reaches the reader, the writer and both stores. An empty string or None means "not known".
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

# Frames, columns, the bits of links and the notation all follow from this. Stores keep a role's place in it.
ROLES = "SDIP"
# The roles of each choice of `--ports`.
PORT_SETS = {"core": ROLES[:3], "extended": ROLES}
ROLE_CHOICES = f"{', '.join(ROLES[:-1])} or {ROLES[-1]}"
# Whether the text states an event, or how else it speaks of it.
MODALITIES = ("actual", "wished", "possible", "conditional", "ordered", "asked", "future")
# The settings of a count under which a verb's label is its lemma, as in the papers and in formats 1 and 2.
BARE_LEMMAS: dict[str, Any] = {"particles": False, "merge_negated": True}
# Whoever speaks or is spoken to.
PARTICIPANTS = {"i", "me", "myself", "we", "us", "ourselves", "you", "yourself", "yourselves", "thou", "thee"}

# GraphML attributes that the model has no field for. They are stored and written back.
Extra = dict[str, str | int | float | bool]


@lru_cache(maxsize=1024)
def _in_order(roles: str) -> str:
    return "".join([role for role in ROLES if role in roles])


@dataclass(slots=True)
class Port:
    """One argument of a verb, described by its head token."""

    gram_fct: str  # its role, one of ROLES
    tok: str = ""
    lemma: str = ""
    pos: str = ""
    ner: str = "O"
    stanf_label: str = ""  # the dependency label as the source has it
    tok_idx: int | None = None  # in its verb's sentence. A dropped argument has none, and ∅ for its `tok`.
    upos: str = ""
    number: str = ""  # as in Universal Dependencies: Sing, Plur
    person: str = ""  # 1, 2, 3
    gender: str = ""  # Masc, Fem, Neut
    determiner: str = ""
    possessor: str = ""
    coordinated: bool = False
    phrase: str = ""  # from the tree, never from a mention's span
    phrase_start: int | None = None
    propagated: bool = False  # the verb shares this argument, and is not its head in the tree
    sem_class: str = ""  # gold annotation: it comes from the coreference layer
    extra: Extra | None = None
    preposition: str = ""  # of a P port
    cast: str = ""  # what a cast list says of the port's entity, as JSON
    # What a resolver says of the port's entity. It names only people, whom it also sees where they are no argument.
    predicted_name: str = ""
    predicted_aliases: tuple[str, ...] = ()  # on the entity's first port alone
    predicted_gender: str = ""  # male or female
    predicted_type: str = ""
    probability: float | None = None  # that the port is of that entity

    @property
    def participant(self) -> bool:
        """Whether this is I, you or we: someone who speaks or is spoken to."""
        if self.person and self.upos == "PRON":
            return self.person in ("1", "2")
        return self.pos in ("PRP", "") and (self.tok or self.lemma).lower() in PARTICIPANTS


@dataclass(slots=True)
class Verb:
    lemma: str
    tok: str = ""
    pos: str = ""
    voice: str = ""
    stanf_label: str = ""
    verb_rels: tuple[str, ...] = ()
    sent_idx: int | None = None
    tok_idx: int | None = None
    governor: int | None = None  # tokIdx of the nearest verb above this one in the tree
    particle: str = ""
    negated: bool = False
    speaker: str = ""  # as annotated, like the addressee
    addressee: str = ""
    extra: Extra | None = None
    ports: list[Port] = field(default_factory=list)
    predicate: str = ""  # of a copular "be": the lemma of its complement
    modality: str = ""  # one of MODALITIES
    predicted_speaker: str = ""  # who says the quotation or turn that it stands in, by a resolver

    @property
    def frame(self) -> str:
        """The verb's roles, each once, in the order S, D, I, P."""
        present = ""
        for port in self.ports:
            present += port.gram_fct
        return _in_order(present)

    @property
    def said_by(self) -> str:
        return self.predicted_speaker or self.speaker

    @property
    def phrasal(self) -> str:
        """The lemma with its particle or predicate, if it has one: "give up", "be ill"."""
        return f"{self.lemma} {rest}" if (rest := self.particle or self.predicate) else self.lemma

    @property
    def label(self) -> str:
        """What happened: "marry", "give up", "not marry"."""
        return f"not {self.phrasal}" if self.negated else self.phrasal

    @property
    def preposition(self) -> str:
        """That of the first P port after the verb: "from" in "in 1990 she graduated from Yale with honours"."""
        for port in self.ports:
            if port.preposition and (port.tok_idx is None or port.tok_idx > (self.tok_idx or 0)):
                return port.preposition
        return ""


@dataclass(slots=True)
class Edge:
    """From a port to the nearest earlier port of its entity. Both ends are places in `Document.ports`."""

    source: int
    target: int
    coref_chain: int | None = None
    repres: str = ""  # the words that stand for the chain
    verb_rel: str = ""
    is_same_arg: bool = False  # both ports lie on one word
    probability: float | None = None  # predicted edges only
    extra: Extra | None = None


@dataclass(slots=True)
class Mention:
    """A mention as the coreference layer gives it. All of it is gold annotation, and motifs ignore it.

    Those that a port stands for are kept too, since a port keeps neither the gold span nor that it is a singleton.
    """

    coref_chain: int
    sent_idx: int
    tok_idx: int  # the head
    span_start: int
    span_end: int  # exclusive
    phrase: str = ""
    tok: str = ""
    lemma: str = ""
    pos: str = ""
    upos: str = ""
    ner: str = "O"
    stanf_label: str = ""
    number: str = ""
    person: str = ""
    gender: str = ""
    sem_class: str = ""
    is_argument: bool = False  # a port stands for it as well


@dataclass(slots=True)
class Document:
    """The unit of every write. Verbs are in text order, and the ports of a verb in token order."""

    doc_id: str
    annotated: bool = True
    genre: str = ""
    text: str = ""  # a sentence a line, one space between tokens
    arguments: str = "basic"  # or "propagated"
    resolver: str = ""  # the fingerprint of the model behind `predicted`, if one has run
    extra: Extra | None = None
    verbs: list[Verb] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    predicted: list[Edge] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    trees: str = ""  # laid out like `text`, each token as UPOS|POS|relation|head|NER
    port_set: str = "core"  # or "extended"
    # The text as it was written, before cleaning: a text file without its byte order mark and with LF for each line's
    # end, a table's cell, what was taken out of a Word, PDF or other file with markup, or CoNLL-U's `# text` lines.
    source: str = ""
    # Laid out like `text`: how many characters of `source` lie between each token and the one before. After a colon
    # follows its length there, if that differs.
    offsets: str = ""
    parser: str = ""  # the name and version of the one that made `trees`, if verbmotif has run it
    basic_fingerprint: str = ""  # that of the same document with basic arguments, if these are propagated

    @property
    def ports(self) -> list[Port]:
        """All ports, by verb and then by token."""
        return [port for verb in self.verbs for port in verb.ports]

    @property
    def port_verbs(self) -> list[int]:
        """The `idx` of each port's verb."""
        return [idx for idx, verb in enumerate(self.verbs) for _ in verb.ports]


def port_set_fault(document: Document) -> str | None:
    """A core table has no columns for P, so its links would be lost."""
    if document.port_set not in PORT_SETS:
        return f"the port set is {document.port_set[:40]!r}, but must be {' or '.join(PORT_SETS)}"
    if document.port_set == "core" and any(
        verb.predicate or "P" in [port.gram_fct for port in verb.ports] for verb in document.verbs
    ):
        return "a P port or a predicate needs the document's portSet (in Python, port_set) to be extended"
    return None
