"""Write a document's predicted chains as CorefUD CoNLL-U.

A document keeps its words, but of its trees only verbs and their arguments. So the tree that is written is
partial: a port or a particle depends on its verb, and every other token on the root. A shared argument is in DEPS,
negation and modality are in the verb's FEATS, and a zero is an empty node before its verb.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from verbmotif.graph.chains import entities
from verbmotif.graph.document import Document, Port, Verb
from verbmotif.loaders.syntax.events.clauses import STATED_MODALITY
from verbmotif.loaders.syntax.trees import ZERO
from verbmotif.support.errors import VerbmotifError

_RELATIONS = {
    "S": ("nsubj", "obl:agent"),
    "D": ("obj", "nsubj:pass"),
    "I": ("iobj", "nsubj:pass"),
    "P": ("obl",),
}
# Without a text, gaps are filled with placeholders, and a wild position must not fill the disk.
_PLACEHOLDERS, _PLACEHOLDERS_PER_VERB = 100_000, 100


@dataclass
class _Token:
    form: str = ""
    lemma: str = ""
    upos: str = ""
    pos: str = ""
    feats: str = ""
    head: int = 0
    relation: str = "dep"
    shared: list[tuple[int, str]] = field(default_factory=list)  # further heads, with their relations
    brackets: list[tuple[int, int, str]] = field(default_factory=list)  # each with two keys to sort by
    zeros: dict[str, "_Token"] = field(default_factory=dict)  # a verb's, by role

    def lines(self, number: int, *, enhanced: bool) -> list[str]:
        zeros = enumerate(self.zeros.values(), 1)
        edges = sorted([(self.head, self.relation), *self.shared]) if enhanced else []
        deps = "|".join(f"{head}:{relation}" for head, relation in edges)
        return [
            *(
                zero._line(f"{number - 1}.{place}", "", "", f"{number}:{zero.relation}")
                for place, zero in zeros
            ),
            self._line(str(number), str(self.head), self.relation, deps),
        ]

    def _line(self, node_id: str, *syntax: str) -> str:
        entity = "".join(bracket for *_, bracket in sorted(self.brackets))
        columns = [self.form, self.lemma, self.upos, self.pos, self.feats, *syntax]
        cells = [_one_line(cell) or "_" for cell in [*columns, entity and f"Entity={entity}"]]
        return "\t".join([node_id, *cells])


def corefud_bytes(document: Document) -> bytes:
    sentences = _sentences(document)
    _add_mentions(document, sentences)
    name = _one_line(document.doc_id)
    lines = [f"# newdoc id = {name}", "# global.Entity = eid-etype-head-other"]
    if document.genre:
        lines.append(f"# meta::genre = {_one_line(document.genre)}")
    if document.resolver:
        lines.append(f"# meta::resolver = verbmotif {document.resolver}")
    enhanced = any(token.shared for tokens in sentences for token in tokens)
    for number, tokens in enumerate(sentences, 1):
        lines.append(f"# sent_id = {name.replace(' ', '_')}-{number}")
        lines.append(f"# text = {' '.join(_one_line(token.form) or '_' for token in tokens)}")
        lines += [
            *(
                line
                for place, token in enumerate(tokens, 1)
                for line in token.lines(place, enhanced=enhanced)
            ),
            "",
        ]
    return ("\n".join(lines) + "\n").encode()


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _is_zero(port: Port) -> bool:
    return port.tok == ZERO and port.tok_idx is None


def _place(document: Document, verb: Verb, part: Verb | Port) -> tuple[int, int]:
    sentence, token = verb.sent_idx, part.tok_idx
    if sentence is None or token is None or sentence < 0 or token < 0:
        raise _unplaced(document, verb)
    return sentence, token


def _unplaced(document: Document, verb: Verb) -> VerbmotifError:
    return VerbmotifError(
        f"document {document.doc_id!r} cannot be written as CoNLL-U, since it lacks a usable sentIdx or "
        f"tokIdx at the verb {verb.lemma!r}: choose another --to"
    )


def _sentences(document: Document) -> list[list[_Token]]:
    sentences = [[_Token(word) for word in line.split(" ")] for line in document.text.split("\n")]
    spare = _PLACEHOLDERS + _PLACEHOLDERS_PER_VERB * len(document.verbs)

    def token_at(verb: Verb, part: Verb | Port) -> _Token:
        nonlocal spare
        sentence, place = _place(document, verb, part)
        known = len(sentences[sentence]) if sentence < len(sentences) else 0
        spare -= max(0, sentence - len(sentences)) + max(0, place + 1 - known)
        if spare < 0:
            raise _unplaced(document, verb)
        sentences.extend([_Token()] for _ in range(sentence + 1 - len(sentences)))
        tokens = sentences[sentence]
        tokens.extend(_Token() for _ in range(place + 1 - len(tokens)))
        tokens[place].form = tokens[place].form or part.tok or part.lemma
        tokens[place].lemma, tokens[place].pos = part.lemma, part.pos
        return tokens[place]

    for verb in document.verbs:
        token = token_at(verb, verb)
        token.upos, token.relation = "VERB", token.relation if token.head else "root"
        token.feats = (
            f"{STATED_MODALITY}{verb.modality.title() or 'Unknown'}" + "|Polarity=Neg" * verb.negated
        )
        sentence, place = _place(document, verb, verb)
        _attach(verb.particle, "compound:prt", place, sentences[sentence][place + 1 :])
        for port in verb.ports:
            if _is_zero(port):
                lemma = "" if port.lemma == ZERO else port.lemma
                token = token_at(verb, verb).zeros.setdefault(
                    port.gram_fct, _Token(lemma=lemma, pos=port.pos)
                )
            else:
                token = token_at(verb, port)
            token.upos = token.upos or port.upos
            feats = {"Gender": port.gender, "Number": port.number, "Person": port.person}
            if STATED_MODALITY not in token.feats:
                token.feats = "|".join(f"{name}={value}" for name, value in feats.items() if value)
            relations = _RELATIONS[port.gram_fct]
            if (_is_zero(port) or not port.propagated) and not token.head:
                token.head = place + 1
                token.relation = port.stanf_label if port.stanf_label in relations else relations[0]
                at, words = port.tok_idx or 0, sentences[sentence]
                _attach(port.preposition, "case", at, [*reversed(words[:at]), *words[at + 1 :]])
            else:
                # A subject of either kind would take the verb's voice when it is read.
                token.shared.append(
                    (
                        place + 1,
                        "obl:agent" if port.gram_fct == "S" and verb.voice == "passive" else relations[0],
                    )
                )
    return sentences


def _attach(words: str, relation: str, head: int, near: list[_Token]) -> None:
    """The place of a preposition or a particle is not kept, so it is taken to be the nearest such word."""
    for word in words.split():
        if found := next((t for t in near if t.form.lower() == word and not (t.head or t.upos)), None):
            found.head, found.relation = head + 1, relation


def _add_mentions(document: Document, sentences: list[list[_Token]]) -> None:
    """A mention spans its port's phrase, or else its head alone."""
    ports = [(verb, port) for verb in document.verbs for port in verb.ports]
    chains: dict[int, dict[tuple[int, int, str], Port]] = defaultdict(dict)
    for (verb, port), entity in zip(ports, entities(len(ports), document.predicted), strict=True):
        part, role = (verb, port.gram_fct) if _is_zero(port) else (port, "")
        chains[entity].setdefault((*_place(document, verb, part), role), port)
    for number, chain in enumerate((chain for chain in chains.values() if len(chain) > 1), 1):
        for (sentence, head, role), port in chain.items():
            tokens = sentences[sentence]
            if role:
                tokens[head].zeros[role].brackets.append((2, 0, f"(e{number}--1)"))
                continue
            first = head if port.phrase_start is None else port.phrase_start
            last = first + port.phrase.count(" ")
            if not 0 <= first <= head <= last < len(tokens):
                first = last = head
            opening = f"(e{number}--{head - first + 1}"
            # Spans close from the inside out, then open from the outside in; a lone token comes innermost.
            if first == last:
                tokens[first].brackets.append((2, 0, f"{opening})"))
            else:
                tokens[first].brackets.append((1, -last, opening))
                tokens[last].brackets.append((0, -first, f"e{number})"))
