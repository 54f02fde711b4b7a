"""Dependencies from a treebank tree whose function tags and traces say what its shape leaves open.

The tags go to the rules for bare trees as if they were semantic roles. Subjects, predicatives and fronted
phrases are then put where the tags and traces have them.
"""

from verbmotif.loaders.syntax.constituency.constituents import Bracket, Roles
from verbmotif.loaders.syntax.constituency.heads import attach_by_constituents
from verbmotif.loaders.syntax.constituency.penn_trees import Phrase
from verbmotif.loaders.syntax.trees import ROOT, Token

_ADVERBIAL = frozenset({"ADV", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP", "VOC"})
_OBJECTS = ("obj", "iobj")


def constituents_of(tree: Phrase) -> list[Bracket]:
    return [Bracket(p.label, p.start, p.end) for p in tree.bottom_up() if p.children and not p.is_empty]


def attach_by_function_tags(tokens: list[Token], tree: Phrase) -> None:
    phrases = tree.bottom_up()
    if not any(phrase.tags for phrase in phrases):
        attach_by_constituents(tokens, constituents_of(tree), {})
        return
    tagged = _TaggedTree(tokens, phrases)
    attach_by_constituents(tokens, constituents_of(tree), tagged.roles())
    tagged.correct()


def _trace(phrase: Phrase) -> tuple[str, str]:
    """The kind and index of the trace that is all of a phrase: *T* and 1 for (NP (-NONE- *T*-1))."""
    only = phrase.children[0].leaf if phrase.is_empty and len(phrase.children) == 1 else ""
    kind, _, index = only.partition("-")
    return kind, index


def _is_object(phrase: Phrase) -> bool:
    return phrase.label == "NP" and not phrase.tags & {*_ADVERBIAL, "PRD", "SBJ"}


def _relabel(token: Token, relation: str) -> None:
    token.label = token.relation = relation


class _TaggedTree:
    def __init__(self, tokens: list[Token], phrases: list[Phrase]) -> None:
        self.tokens, self.phrases = tokens, phrases
        self.parents = {child: phrase for phrase in phrases for child in phrase.children}
        self.indexed = {phrase.index: phrase for phrase in phrases if phrase.index and not phrase.is_empty}
        self.extraposed = {index for kind, index in map(_trace, phrases) if kind == "*ICH*"}
        # The main verb of each clause and verb phrase, and the phrase right above that verb.
        self.verbs: dict[Phrase, int] = {}
        self.lowest: dict[int, Phrase] = {}
        for phrase in phrases:
            below = [child for child in phrase.children if child.label == "VP" and child in self.verbs]
            words = [child for child in phrase.children if child.leaf and child.label.startswith("VB")]
            if below and phrase.label in ("VP", "S", "SQ", "SINV"):
                self.verbs[phrase] = self.verbs[below[0]]
            elif words and phrase.label == "VP":
                self.verbs[phrase] = words[0].start
                self.lowest.update((word.start, phrase) for word in words)

    def roles(self) -> Roles:
        roles: Roles = {}
        for phrase, verb in self.verbs.items():
            spans = roles.setdefault(verb, [])
            # A passive leaves a trace where its object would be, or the subject of its complement.
            after = [child for child in self.lowest[verb].children if child.start > verb]
            after += [child.children[0] for child in after if child.label == "S" and child.children]
            passive = self.tokens[verb].pos == "VBN" and any(
                child.label == "NP" and _trace(child)[0] == "*" and self._follows_be(verb) for child in after
            )
            if passive and phrase is self.lowest[verb]:
                # An agent after the verb, though of no words, tells "it 's made" from "he 's left".
                spans.append(Bracket("ARG0", phrase.end, phrase.end))
            for child in phrase.children:
                if child.children and not child.is_empty and child.label != "VP":
                    spans.append(Bracket(self._role(child, passive), child.start, child.end))
        return roles

    def _follows_be(self, verb: int) -> bool:
        """After "has seemed" a trace marks raising, so "have" must not be the nearest auxiliary."""
        above = self.parents.get(self.lowest[verb])
        words = [child for child in above.children if child.leaf] if above else []
        return not any(self.tokens[word.start].lemma == "have" for word in words if not word.is_empty)

    def _role(self, phrase: Phrase, passive: bool) -> str:
        if "SBJ" in phrase.tags:
            return "ARG1" if passive else "ARG0"
        if phrase.label == "PP":
            return "ARG0" if any("LGS" in part.tags for part in (phrase, *phrase.children)) else "ARGM"
        adverbial = phrase.tags & _ADVERBIAL and "PRD" not in phrase.tags
        return "ARGM" if adverbial or (phrase.index and phrase.index in self.extraposed) else "ARG3"

    def correct(self) -> None:
        for phrase in self.phrases:
            if (parent := self.parents.get(phrase)) is None or phrase.label != "NP":
                continue
            kind, index = _trace(phrase)
            if kind == "*T*" and index in self.indexed:
                self._fill_gap(phrase, parent, self.indexed[index])
            elif phrase.is_empty or parent not in self.verbs:
                continue
            elif "SBJ" in phrase.tags:
                self._subject(phrase, parent)
            elif "PRD" in phrase.tags and (token := self.tokens[self._head(phrase)]).label in _OBJECTS:
                _relabel(token, "xcomp")

    def _subject(self, phrase: Phrase, clause: Phrase) -> None:
        head = self._head(phrase)
        token = self.tokens[head]
        if any(_trace(child)[0] == "*EXP*" for child in phrase.children):
            _relabel(token, "expl")
        # A head outside the clause has taken it as its object: "made him go".
        elif clause.start <= token.head < clause.end and not token.label.startswith(("nsubj", "expl")):
            self._make_subject(head, self.verbs[clause])

    def _fill_gap(self, gap: Phrase, parent: Phrase, fronted: Phrase) -> None:
        if fronted.label not in ("WHNP", "NP"):
            return
        head, above = self._head(fronted), self.parents.get(parent)
        if "SBJ" in gap.tags and above and above.label == "VP" and above in self.verbs:
            self._link(head, self.verbs[above], "obj")
        elif "SBJ" in gap.tags and parent in self.verbs:
            self._make_subject(head, self.verbs[parent])
        elif parent.label == "VP" and parent in self.verbs and _is_object(gap):
            self._make_object(head, gap, parent)
        elif parent.label == "PP" and "LGS" in gap.tags | parent.tags and above and above in self.verbs:
            self._link(head, self.verbs[above], "obl:agent")
        elif self.tokens[head].label in _OBJECTS:
            _relabel(self.tokens[head], "obl")

    def _make_subject(self, head: int, verb: int) -> None:
        if self.tokens[verb].label == "cop":
            verb = self.tokens[verb].head
        others = [token for token in self.tokens if token.head == verb and token.label.startswith("nsubj")]
        passive = any(token.head == verb and token.label.endswith(":pass") for token in self.tokens)
        if self._link(head, verb, "nsubj:pass" if passive else "nsubj"):
            for token in others:
                if token is not self.tokens[head]:
                    _relabel(token, "obl")

    def _make_object(self, head: int, gap: Phrase, phrase: Phrase) -> None:
        """Of two objects the first is the indirect one, whether it is the gap or not."""
        objects = [child for child in phrase.children if _is_object(child) and _trace(child)[0] != "*"]
        token = self.tokens[head]
        if len(objects) == 1 and token.head == self.verbs[phrase] and token.label in _OBJECTS:
            return  # The verb has decided whether its lone object is an addressee.
        labels = ("iobj", "obj") if len(objects) > 1 else ("obj",)
        for child, label in zip(objects, labels, strict=False):
            if child is gap or not child.is_empty:
                self._link(head if child is gap else self._head(child), self.verbs[phrase], label)

    def _head(self, phrase: Phrase) -> int:
        inside = range(phrase.start, phrase.end)
        return next(place for place in inside if self.tokens[place].head not in inside)

    def _link(self, place: int, head: int, label: str) -> bool:
        """Not if the word is above its verb, as "what" is in "what she wrote"."""
        above = head
        while above not in (ROOT, place):
            above = self.tokens[above].head
        if above == ROOT:
            self.tokens[place].head = head
            _relabel(self.tokens[place], label)
        return above == ROOT
