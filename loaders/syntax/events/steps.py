"""The steps from a tree to its clauses, in their order."""

from verbmotif.loaders.syntax.arguments import ROLE_OF_RELATION
from verbmotif.loaders.syntax.events import parser_errors
from verbmotif.loaders.syntax.events.clauses import Clause, clauses_of
from verbmotif.loaders.syntax.events.dummy_it import mark_dummies
from verbmotif.loaders.syntax.events.modality import mark_modality
from verbmotif.loaders.syntax.events.negation import mark_negation
from verbmotif.loaders.syntax.events.propagation import propagate
from verbmotif.loaders.syntax.events.speech_tags import find_speaker
from verbmotif.loaders.syntax.events.verbs import Spans, settle_verbs
from verbmotif.loaders.syntax.trees import Sentence, Tree

# A currency or per cent sign is not among them: it heads its amount.
_PUNCTUATION = "_`'\"-*.,;:!?()[]|/\\~=<>\u2013\u2014\u2018\u2019\u201c\u201d"


def mend_tree(tree: Tree, spans: Spans, *, treebank: bool, automatic: bool) -> None:
    """For English with propagated arguments. `--arguments basic` takes lemmas and roles as they are."""
    for token in tree.tokens:
        # A corpus whose words are masked has only their lemmas.
        if not (token.form.strip(_PUNCTUATION) or (treebank and token.upos != "PUNCT" and token.form == "_")):
            token.relation = "punct" if token.relation in ROLE_OF_RELATION else token.relation
            token.upos = "PUNCT" if token.upos == "VERB" else token.upos
    settle_verbs(tree, spans, automatic=automatic)
    for place, token in enumerate(tree.tokens):
        if token.upos == "VERB":
            find_speaker(tree, place)
            if not treebank:
                parser_errors.mend(tree, place)
    mark_dummies(tree)
    tree.refresh()


def read_clauses(tree: Tree, sentence: Sentence, *, propagated: bool, is_english: bool) -> dict[int, Clause]:
    clauses = clauses_of(tree)
    if propagated:
        propagate(tree, clauses, sentence.enhanced or ())
    mark_negation(tree, clauses)
    if is_english:
        mark_modality(tree, clauses)
    return clauses
