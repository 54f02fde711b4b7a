"""Ports for the OntoNotes sentences that have semantic roles, but neither tags nor a tree.

A role is no grammatical function, so word order decides: the core argument before a verb is its subject, and
those right after it are its objects.
"""

import re

from verbmotif.loaders.syntax.constituency.constituents import Bracket, Roles, role_name
from verbmotif.loaders.syntax.english import PREPOSITIONS, universal_tag
from verbmotif.loaders.syntax.lemmas import lemma
from verbmotif.loaders.syntax.trees import ROOT, Token

_CORE = re.compile(r"ARG\d")
_CLAUSE_OPENERS = frozenset({"that", "which", "who", "whom", "whether", "if", "how", "why", "where", "when"})
_AFTER_HEAD = PREPOSITIONS | _CLAUSE_OPENERS | {",", "(", "and", "or"}


def attach_by_roles(tokens: list[Token], roles: Roles) -> None:
    for token in tokens:
        token.upos = universal_tag(token.pos) or "X"
    verbs = [place for place in sorted(roles) if tokens[place].upos == "VERB"]
    for verb in verbs:
        if tokens[verb].lemma == "be":
            tokens[verb].upos = "AUX"
            continue
        core = sorted(
            (span for span in roles[verb] if _CORE.match(role_name(span.label))), key=lambda s: s.start
        )
        subject = next((span for span in reversed(core) if span.end <= verb), None)
        passive = _is_passive(tokens, verb, subject)
        if subject and (passive or not _opens_phrase(tokens, subject)):
            _attach(tokens, roles, subject, verb, "nsubj:pass" if passive else "nsubj")
        objects: list[Bracket] = []
        for span in core:
            if passive and span.start > verb and role_name(span.label) == "ARG0":
                _attach(
                    tokens, roles, span._replace(start=min(span.start + 1, span.end - 1)), verb, "obl:agent"
                )
            elif span.start == (objects[-1].end if objects else verb + 1) and not _opens_phrase(tokens, span):
                objects.append(span)
        for span, label in zip(reversed(objects), ("obj", "iobj"), strict=False):
            _attach(tokens, roles, span, verb, label)


def _is_passive(tokens: list[Token], verb: int, subject: Bracket | None) -> bool:
    if (subject and role_name(subject.label) == "ARG0") or tokens[verb].form.lower().endswith("ing"):
        return False
    between = tokens[max(verb - 3, subject.end if subject else 0) : verb]
    return any(token.form.lower() in ("be", "got") or lemma(token.form, "VB") == "be" for token in between)


def _opens_phrase(tokens: list[Token], span: Bracket) -> bool:
    """Whether the argument is a prepositional phrase or a clause, by its first word."""
    word = tokens[span.start].form.lower()
    return word in PREPOSITIONS or (word in _CLAUSE_OPENERS and span.end - span.start > 1)


def _attach(tokens: list[Token], roles: Roles, span: Bracket, verb: int, label: str) -> None:
    """The head is the last word before a postmodifier. With a predicate before that, the span is a clause."""
    head = span.start
    while head + 1 < span.end and tokens[head + 1].form.lower() not in _AFTER_HEAD:
        head += 1
    phrase = range(span.start, head + 1)
    if any(
        tokens[place].head != ROOT or (place in roles and tokens[place].upos in ("VERB", "AUX"))
        for place in phrase
    ):
        return
    for place in phrase:
        tokens[place].head, tokens[place].label = (verb, label) if place == head else (head, "dep")
