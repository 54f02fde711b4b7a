"""Subjects, objects and voice from the shape of English clauses, helped by semantic roles."""

from verbmotif.loaders.syntax import english
from verbmotif.loaders.syntax.constituency.constituents import MASK, Node, role_name
from verbmotif.loaders.syntax.constituency.partial_tree import PUNCTUATION, PartialTree, is_aside

CLAUSES = ("S", "SQ", "SINV")
_AUXILIARIES = ("be", "have", "do", "get", MASK.lower())
_BREAKS = (",", ":")


def _is_verb(node: Node) -> bool:
    return node.is_word and node.label.startswith(("VB", "MD", "AUX", "TO"))


class ClauseRules:
    """Subjects and auxiliaries get plain labels first. `finish` marks the passives, once all are attached."""

    def __init__(self, tree: PartialTree) -> None:
        self.tree, self.tokens = tree, tree.tokens
        self.existentials: set[int] = set()
        self.prepositional: list[tuple[int, Node]] = []

    def verb_phrase(self, node: Node) -> None:
        rest = self._predicate(node)
        self._complements(node, [child for child in rest if child.start > node.head])
        for child in rest:
            if child.start < node.head:
                self.tree.attach(child, node.head)

    def clause(self, node: Node) -> None:
        tree = self.tree
        if not any(child.label == "VP" or _is_verb(child) for child in node.children):
            self._verbless(node)
            return
        rest = self._predicate(node)
        verb = node.head
        subject = self._subject(node, rest)
        if subject and subject.label == "SBAR":
            tree.free_relative(subject)
        if subject:
            label = "csubj" if subject.head != verb and self._is_clause(subject) else "nsubj"
            tree.attach(subject, verb, "expl" if self.tokens[subject.head].pos == "EX" else label)
        rest = [child for child in rest if child is not subject]
        if node.label != "S" and not any(child.label == "VP" for child in node.children):
            self._complements(node, [child for child in rest if child.start > verb])
            rest = [child for child in rest if child.start < verb]
        for child in rest:
            tree.attach(child, verb, self._outer_relation(child, verb))

    def _is_clause(self, node: Node) -> bool:
        return node.label != "NP" and self.tokens[node.head].pos not in ("WP", "WDT")

    def _outer_relation(self, child: Node, verb: int) -> str:
        tree = self.tree
        role = tree.role(verb, child)
        if child.label == "NP" and role == "ARG1" and child.start < verb and not tree.has(verb, "obj"):
            subject = tree.child(verb, "nsubj")
            # A fronted object, unless a pronoun takes it up again: "John, he left".
            if (
                subject is not None
                and tree.role(verb, Node("NP", subject, subject + 1, head=subject)) == "ARG0"
            ):
                return "obj"
        if child.label in (*CLAUSES, "SBARQ") and tree.is_finite(child.head):
            return "parataxis" if tree.has(verb, "obj", "ccomp", "xcomp") else "ccomp"
        return ""

    def _predicate(self, node: Node) -> list[Node]:
        """Set the node's head, attach auxiliaries and conjoined verbs, and return the other children."""
        tree = self.tree
        phrases = [child for child in node.children if child.label == "VP"]
        verbs = [child for child in node.children if _is_verb(child)]
        if phrases and all(self._is_auxiliary(verb) for verb in verbs if verb.start < phrases[0].start):
            head = phrases[0]
        else:
            content = [child for child in node.children if not is_aside(child)] or node.children
            head = ([verb for verb in verbs if verb.label != "TO"] or verbs or content)[0]
        node.head = head.head
        rest = []
        coordinated = False
        for child in node.children:
            coordinated |= child.start > head.start and child.label in ("CC", "CONJP", ",", ":", "SYM")
            if child is head:
                continue
            if _is_verb(child) and child.start < head.start:
                tree.attach(child, node.head, "mark" if child.label == "TO" else "aux")
                self.tokens[child.head].upos = "PART" if child.label == "TO" else "AUX"
            elif child.label == "VP" or _is_verb(child):
                tree.attach(child, node.head, "conj" if coordinated or not head.is_word else "xcomp")
            else:
                rest.append(child)
        return rest

    def _is_auxiliary(self, word: Node) -> bool:
        return word.label in ("MD", "TO") or self.tree.lemma(word.head) in _AUXILIARIES

    def _subject(self, node: Node, rest: list[Node]) -> Node | None:
        tree, verb = self.tree, node.head
        first_verb = next(child for child in node.children if child.label == "VP" or _is_verb(child))
        nouns = [child for child in rest if child.label in ("NP", "UCP")]
        before = [noun for noun in nouns if noun.start < first_verb.start]
        after = [noun for noun in nouns if noun.start > first_verb.start]
        if node.label in ("SQ", "SINV") and after:
            return after[0]
        # "The company yesterday said", and "John, the company said".
        for noun in reversed(before):
            role = tree.role(verb, noun)
            adverbial = role.startswith("ARGM") if role else tree.is_time(noun) or self._is_reflexive(noun)
            if not adverbial or (noun is before[0] and not role and tree.is_finite(verb)):
                # What stands before an imperative and a comma is the one addressed.
                addressed = self.tokens[verb].pos == "VB" and not tree.has(verb, "aux", "mark")
                return None if addressed and self.tokens[noun.end].pos in _BREAKS else noun
        clauses = [child for child in rest if child.label in ("S", "SBAR") and child.end <= first_verb.start]
        if clauses and node.label == "S" and tree.is_finite(verb):
            return None if self.tokens[clauses[-1].end].pos in PUNCTUATION else clauses[-1]
        return None

    def _verbless(self, node: Node) -> None:
        """Conjoined clauses, or a small clause such as "him happy"."""
        content = [child for child in node.children if not is_aside(child)] or node.children
        clauses = [child for child in content if child.label in (*CLAUSES, "SBARQ")]
        small = not clauses and len(content) > 1 and content[0].label == "NP"
        head = clauses[0] if clauses else content[-1] if small else content[0]
        node.head = head.head
        joined = any(child.label == "CC" and child.start > head.start for child in node.children)
        for child in node.children:
            if small and child is content[0]:
                self.tree.attach(child, node.head, "nsubj")
            elif child is not head:
                clausal = child.label in (*CLAUSES, "SBARQ")
                self.tree.attach(child, node.head, ("conj" if joined else "parataxis") if clausal else "")

    def _complements(self, node: Node, children: list[Node]) -> None:
        tree, verb = self.tree, node.head
        objects: list[Node] = []
        set_off = False
        for child in children:
            set_off |= child.label in _BREAKS
            if child.label == "SBAR" and not set_off and tree.lemma(verb) not in english.QUESTION_VERBS:
                tree.free_relative(child)
            nominal = child.label == "NP" or (child.label == "SBAR" and not self._is_clause(child))
            if child.label == "UCP":
                nominal = self.tokens[child.head].upos in ("NOUN", "PROPN", "PRON")
            if nominal and self._is_object(verb, child, set_off):
                objects.append(child)
            elif child.label in (*CLAUSES, "SBAR", "SBARQ") and not nominal:
                self._clausal_complement(verb, child, set_off, bool(objects))
            else:
                tree.attach(child, verb, "xcomp" if child.label == "ADJP" else "")
                if child.label == "PP":
                    self.prepositional.append((verb, child))
        if node.existential and objects and not tree.has(verb, "xcomp"):
            labels = ["nsubj"]
        elif tree.lemma(verb) in ("be", *english.LINKING_VERBS):
            labels = ["xcomp"]
        elif tree.lemma(verb) in english.NAMING_VERBS:
            labels = ["obj", "xcomp"]
        else:
            labels = ["iobj", "obj"] if self._is_ditransitive(verb, objects) else ["obj"]
        if node.existential:
            self.existentials.add(verb)
        for number, child in enumerate(objects):
            tree.attach(child, verb, labels[number] if number < len(labels) else "obl")

    def _is_ditransitive(self, verb: int, objects: list[Node]) -> bool:
        """A second noun phrase may also be an adverb, as in "fixed it himself" and "drove it ten miles"."""
        if len(objects) < 2 or self._is_reflexive(objects[1]):
            return False
        return (
            self.tree.lemma(verb) in english.GIVING_VERBS
            or self.tokens[objects[0].head].pos == "PRP"
            or all(self.tree.role(verb, noun) for noun in objects)
        )

    def _is_reflexive(self, noun: Node) -> bool:
        return self.tokens[noun.head].form.endswith(english.REFLEXIVE_ENDINGS)

    def _is_object(self, verb: int, noun: Node, set_off: bool) -> bool:
        tree = self.tree
        if role := tree.role(verb, noun):
            # "rose 5%" has a numbered role for an extent, which is no object.
            extent = role == "ARG2" and self.tokens[noun.head].ner == "PERCENT"
            return not role.startswith("ARGM") and not extent
        if set_off:
            return False
        if tree.is_time(noun):
            return tree.lemma(verb) in english.TIME_TAKING_VERBS and noun.start == verb + 1
        return tree.lemma(noun.head) not in ("way", "bit") or tree.lemma(verb) in english.TIME_TAKING_VERBS

    def _clausal_complement(self, verb: int, clause: Node, set_off: bool, after_object: bool) -> None:
        tree, head = self.tree, clause.head
        if (tree.role(verb, clause) or "").startswith("ARGM"):
            label = "advcl"
        elif clause.label == "SBAR":
            opener = clause.children[0]
            adverbial = opener.label in ("IN", "RB") and tree.lemma(opener.head) not in (
                "that",
                "whether",
                MASK.lower(),
            )
            asks = tree.lemma(verb) in english.QUESTION_VERBS and tree.lemma(opener.head) in ("if", "when")
            label = (
                "advcl"
                if set_off or ((adverbial or tree.lemma(opener.head) == "when") and not asks)
                else "ccomp"
            )
        elif tree.is_finite(head) or clause.label != "S":
            label = "ccomp"
        elif set_off or tree.lemma(verb) == "be":
            label = "advcl"
        elif (subject := tree.child(head, "nsubj")) is not None:
            # "made him go" and "found it hard": the lower subject is the higher verb's object.
            raised = not after_object and tree.lemma(verb) not in english.NEVER_RAISING_VERBS
            if raised:
                tree.link(subject, verb, "obj")
            label = "xcomp" if raised else "ccomp"
        else:
            # After an object an infinitive mostly gives a purpose: "sold it to pay the rent".
            controls = bool(tree.role(verb, clause)) or tree.lemma(verb) in english.ADDRESSEE_VERBS
            label = "advcl" if after_object and not controls else "xcomp"
        tree.attach(clause, verb, label)

    def finish(self) -> None:
        tree, tokens = self.tree, self.tokens
        passives: set[int] = set()
        for verb, token in enumerate(tokens):
            if token.upos != "VERB":
                continue
            if tree.lemma(verb) == "be" and verb not in self.existentials:
                token.upos = "AUX"
            elif self._is_passive(verb, passives):
                passives.add(verb)
                self._mark_passive(verb)
        for verb, phrase in self.prepositional:
            if verb in passives and self._is_agent(verb, phrase):
                tree.attach(phrase, verb, "obl:agent")

    def _is_passive(self, verb: int, passives: set[int]) -> bool:
        tree, token = self.tree, self.tokens[verb]
        auxiliary = max(tree.children[verb].get("aux", []), default=None)
        if token.pos not in ("VBN", "VBD") or (auxiliary is None and token.pos == "VBD"):
            return False
        if auxiliary is None:
            if token.label == "conj" and self.tokens[token.head].pos == "VBN":
                return token.head in passives
            # "with his coat torn". With an object as well, it is a past tense that was tagged wrongly.
            return not (tree.has(verb, "nsubj") and tree.has(verb, "obj", "ccomp"))
        if tree.lemma(auxiliary) == MASK.lower() or self.tokens[auxiliary].form[1:] == "s":
            # A hidden word or an 's may be "has" or "is".
            if self.tokens[auxiliary].form.lower() != "is" and self.tokens[auxiliary].pos not in (
                "VBN",
                "VBG",
            ):
                return self._seems_passive(verb)
            return True
        return tree.lemma(auxiliary) in ("be", "get")

    def _seems_passive(self, verb: int) -> bool:
        tree = self.tree
        doers = [span for span in tree.roles.get(verb, []) if role_name(span.label) == "ARG0"]
        if doers:
            return all(span.start > verb for span in doers)
        if tree.lemma(verb) in ("get", "go", "come", "become", "happen"):
            return False
        return tree.lemma(verb) in english.NAMING_VERBS or not tree.has(verb, "obj", "ccomp")

    def _mark_passive(self, verb: int) -> None:
        tree = self.tree
        self.tokens[verb].feats = "Voice=Pass"
        if auxiliaries := tree.children[verb].get("aux"):
            tree.link(max(auxiliaries), verb, "aux:pass")
        for label in "nsubj", "csubj":
            if (subject := tree.child(verb, label)) is not None:
                tree.link(subject, verb, f"{label}:pass")

    def _is_agent(self, verb: int, phrase: Node) -> bool:
        tree = self.tree
        case = tree.child(phrase.head, "case")
        role = tree.role(verb, phrase)
        if case is None or (role or "").startswith("ARGM"):
            return False
        if tree.lemma(case) == MASK.lower():
            return role == "ARG0"
        measure = tree.is_time(phrase) or tree.lemma(phrase.head) in ("%", "percent")
        return tree.lemma(case) == "by" and (
            role == "ARG0" or not (measure or self.tokens[phrase.head].pos == "CD")
        )
