"""From dependency trees to verbs and ports. Every format but GraphML ends here."""

import unicodedata
from collections.abc import Iterator

from verbmotif.graph.document import Document, Port, Verb
from verbmotif.graph.identity import fingerprint
from verbmotif.graph.sentences import written_offsets
from verbmotif.loaders import limits
from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.arguments import (
    Argument,
    add_zeros,
    by_role,
    copular_subject,
    own_arguments,
    prepositional_arguments,
)
from verbmotif.loaders.syntax.coreference import CoreferenceLayer
from verbmotif.loaders.syntax.events.clauses import Clause
from verbmotif.loaders.syntax.events.steps import mend_tree, read_clauses
from verbmotif.loaders.syntax.labels import is_older_scheme
from verbmotif.loaders.syntax.language import foreign_language
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.normalising import normalise
from verbmotif.loaders.syntax.parsing import parser_version, reparse
from verbmotif.loaders.syntax.trees import (
    MAX_PHRASE_TOKENS,
    ROOT,
    ZERO,
    ParsedDocument,
    Sentence,
    Token,
    Tree,
    Zero,
)
from verbmotif.support.errors import InputError


def to_document(parsed: ParsedDocument, options: ReadOptions, file: str) -> Document:
    """Verbs and ports come from the trees alone. The spans add edges, mentions and semantic classes."""
    annotated = parsed.annotated if options.annotated is None else options.annotated
    document = Document(
        parsed.doc_id,
        annotated=annotated,
        genre=parsed.genre,
        arguments=options.tree_arguments,
        port_set=options.ports,
    )
    limits.ID_BYTES.check(len(parsed.doc_id.encode()), file, parsed.line)
    if options.reparse and not all(sentence.automatic for sentence in parsed.sentences):
        reparse(parsed, options, file)
    labels = {token.label for sentence in parsed.sentences for token in sentence.tokens}
    treebank = not (parsed.unlabelled_agents or is_older_scheme(labels))
    is_english = not foreign_language(
        token.form for sentence in parsed.sentences for token in sentence.tokens
    )
    propagated = document.arguments == "propagated"
    lines, trees, depths, zeros, basic = [], [], list[int](), [], list[Verb]()
    for sent_idx, sentence in enumerate(parsed.sentences):
        line = sentence.line or parsed.line
        limits.SENTENCE_TOKENS.check(len(sentence.tokens), file, line)
        _tidy_words(sentence.tokens)
        try:
            tree = normalise(sentence.tokens, treebank=treebank and not sentence.automatic)
        except ValueError as error:
            raise InputError(file, line, f"sentence {sent_idx + 1}: {error}") from None
        if propagated:
            basic += _outlines(sentence, tree, sent_idx)
        if propagated and is_english:
            own = parsed.offsets[len(depths) : len(depths) + len(sentence.tokens)]
            mend_tree(tree, own, treebank=treebank and not sentence.automatic, automatic=sentence.automatic)
        clauses = read_clauses(tree, sentence, propagated=propagated, is_english=is_english)
        converter = _SentenceConverter(sentence, tree, clauses)
        for verb in converter.verbs(sent_idx, options):
            limits.check_verb(verb, file, line)
            document.verbs.append(verb)
        lines.append(" ".join(converter.words))
        trees.append(" ".join([token.analysis for token in sentence.tokens]))
        depths += tree.depth
        zeros += converter.zeros
        limits.TOKENS.check(len(depths), file, line)
        limits.VERBS.check(len(document.verbs), file, line)
    document.text, document.trees = "\n".join(lines), "\n".join(trees)
    if propagated:
        story = fingerprint(Document(parsed.doc_id, text=document.text, verbs=basic))
        document.basic_fingerprint = story.to_bytes(8, signed=True).hex()
    if parsed.source:
        spans = ((first, last + 1) for first, last in parsed.offsets)
        document.source, document.offsets = parsed.source, written_offsets(map(str.split, lines), spans)
    if any(sentence.automatic for sentence in parsed.sentences):
        document.parser = parser_version(options)
    layer = CoreferenceLayer(parsed, depths, document, zeros)
    document.edges = layer.edges()
    if options.mentions:
        document.mentions = layer.mentions()
    return document


def _outlines(sentence: Sentence, tree: Tree, sent_idx: int) -> Iterator[Verb]:
    """The verbs that `--arguments basic` finds, with just what a fingerprint reads."""
    tokens = sentence.tokens
    found = [by_role(own_arguments(tree, n)) if t.upos == "VERB" else {} for n, t in enumerate(tokens)]
    add_zeros(found, sentence, propagated=False)
    for place, (token, roles) in enumerate(zip(tokens, found, strict=True)):
        if roles and token.upos == "VERB":
            in_order = sorted(roles.items(), key=lambda item: sentence.position(item[1].place))
            ports = [
                Port(role, tokens[a.place].form if a.place < len(tokens) else ZERO) for role, a in in_order
            ]
            yield Verb(token.lemma or token.form, sent_idx=sent_idx, tok_idx=place, ports=ports)


def _tidy_words(tokens: list[Token]) -> None:
    """No word is empty, and neither accents nor apostrophes vary: one lemma must not count as two."""
    for token in tokens:
        token.form = token.form or "_"
        if not (token.form.isascii() and token.lemma.isascii()):
            token.form = unicodedata.normalize("NFC", token.form)
            token.lemma = english.straighten(unicodedata.normalize("NFC", token.lemma))
        if (token.lemma.startswith("'") or token.lemma in ("gon", "wan")) and token.pos.startswith(
            ("VB", "PRP")
        ):
            # Parsers leave some clitics and the first half of "gonna" as they are.
            token.lemma = lemma(token.form, token.pos)


class _SentenceConverter:
    def __init__(self, sentence: Sentence, tree: Tree, clauses: dict[int, Clause]) -> None:
        self.sentence, self.tree, self.tokens, self.clauses = sentence, tree, sentence.tokens, clauses
        self.words = [token.word for token in self.tokens]
        # The first and last token of each subtree.
        self.first, self.last = list(range(len(self.tokens))), list(range(len(self.tokens)))
        for place in reversed(tree.top_down):
            if (head := self.tokens[place].head) != ROOT:
                self.first[head] = min(self.first[head], self.first[place])
                self.last[head] = max(self.last[head], self.last[place])
        self.nouns: dict[int, tuple[str, str, bool, int, str]] = {}
        self.zeros: list[Zero] = []  # one for each port that stands for a zero
        self.copulas: set[int] = set()  # those that are verbs

    def verbs(self, sent_idx: int, options: ReadOptions) -> Iterator[Verb]:
        tree, tokens = self.tree, self.tokens
        arguments = self._arguments(options)
        # The token that heads each verb's clause: a copula's is its predicate.
        clauses = {place: tokens[place].head if place in self.copulas else place for place in arguments}
        verb_at = {clause: place for place, clause in clauses.items()}
        verb_at |= {place: place for place in arguments}
        governors: list[int | None] = [None] * len(tokens)
        for place in tree.top_down:
            if (head := tokens[place].head) != ROOT:
                governors[place] = verb_at.get(head, governors[head])
        for place, roles in sorted(arguments.items()):
            token, clause = tokens[place], clauses[place]
            said = self.clauses.get(clause)
            passive = tree.is_passive(place) or any(a.relation == "nsubj:pass" for _, a in roles)
            in_order = sorted(roles, key=lambda item: self.sentence.position(item[1].place))
            yield Verb(
                lemma=token.lemma or token.form,
                tok=token.form,
                pos=token.pos,
                voice="passive" if passive else "active",
                stanf_label=token.label,
                sent_idx=sent_idx,
                tok_idx=place,
                governor=governors[clause],
                particle=self._dependent(place, "compound:prt"),
                negated=said.negated if said else False,
                speaker=token.speaker or self.sentence.speaker,
                addressee=self.sentence.addressee,
                ports=[self._port(role, argument) for role, argument in in_order],
                predicate="" if clause == place else tokens[clause].lemma or tokens[clause].form,
                modality=said.modality if said else "",
            )

    def _arguments(self, options: ReadOptions) -> dict[int, list[tuple[str, Argument]]]:
        """The roles and arguments of each token that is a verb."""
        tree, tokens = self.tree, self.tokens
        propagated, extended = options.tree_arguments == "propagated", options.ports == "extended"
        found: list[dict[str, Argument]] = [{} for _ in tokens]
        for place, token in enumerate(tokens):
            if propagated and place in self.clauses:
                found[place] = by_role(self.clauses[place].arguments)
            elif extended or token.upos == "VERB":
                found[place] = by_role(own_arguments(tree, place))
        add_zeros(found, self.sentence, propagated=propagated)
        arguments = {n: list(roles.items()) for n, roles in enumerate(found) if tokens[n].upos == "VERB"}
        for place, token in enumerate(tokens if extended else ()):
            if token.relation == "cop" and token.head != ROOT and tree.lemma(place) == "be":
                if not arguments.get(place) and (
                    subject := copular_subject(tree, token.head, found[token.head])
                ):
                    arguments[place] = [("S", subject)]
                    self.copulas.add(place)
            elif place in arguments:
                arguments[place] += [("P", argument) for argument in prepositional_arguments(tree, place)]
        return {place: roles for place, roles in arguments.items() if roles}

    def _zero_port(self, role: str, argument: Argument) -> Port:
        zero = self.sentence.zeros[argument.place - len(self.tokens)]
        self.zeros.append(zero)
        number, person, gender = zero.token.agreement()
        return Port(
            gram_fct=role,
            tok=ZERO,
            lemma=zero.token.lemma or ZERO,
            pos=zero.token.pos,
            stanf_label=argument.label,
            upos=zero.token.upos or "PRON",
            number=number,
            person=person,
            gender=gender,
            propagated=argument.propagated,
        )

    def _port(self, role: str, argument: Argument) -> Port:
        place = argument.place
        if place >= len(self.tokens):
            return self._zero_port(role, argument)
        token = self.tokens[place]
        if place not in self.nouns:
            self.nouns[place] = (
                self._dependent(place, "det"),
                self._dependent(place, "nmod:poss"),
                self.tree.has(place, "conj"),
                *self._phrase(place),
            )
        determiner, possessor, coordinated, phrase_start, phrase = self.nouns[place]
        number, person, gender = token.agreement()
        return Port(
            gram_fct=role,
            tok=token.form,
            lemma=token.lemma or token.form,
            pos=token.pos,
            ner=token.ner,
            stanf_label=argument.label,
            tok_idx=place,
            upos=token.upos,
            number=number,
            person=person,
            gender=gender,
            determiner=determiner,
            possessor=possessor,
            coordinated=coordinated,
            phrase=phrase,
            phrase_start=phrase_start,
            propagated=argument.propagated,
            preposition=self._preposition(place) if role == "P" else "",
        )

    def _preposition(self, noun: int) -> str:
        """All its words, as in "out of" and "according to", but no possessive ending."""
        tokens, children = self.tokens, self.tree.children
        cases = [child for child in children[noun] if tokens[child].relation == "case"]
        cases = [case for case in cases if tokens[case].pos != "POS"] or cases
        fixed = [child for case in cases for child in children[case] if tokens[child].relation == "fixed"]
        return english.straighten(" ".join(self.words[place] for place in sorted(cases + fixed))).lower()

    def _dependent(self, place: int, relation: str) -> str:
        child = self.tree.child(place, relation)
        return "" if child is None else english.straighten(self.tokens[child].form).lower()

    def _phrase(self, place: int) -> tuple[int, str]:
        """The subtree's start and words, without an opening preposition or punctuation at its ends."""
        tokens = self.tokens
        start = max(self.first[place], place - MAX_PHRASE_TOKENS // 2)
        end = min(self.last[place], start + MAX_PHRASE_TOKENS - 1)
        while start < place and (
            tokens[start].upos == "PUNCT"
            or (tokens[start].relation in ("case", "cc") and tokens[start].head == place)
        ):
            start += 1
        while end > place and tokens[end].upos == "PUNCT":
            end -= 1
        return start, " ".join(self.words[start : end + 1])
