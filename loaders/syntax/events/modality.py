"""Whether the text states an event, or only wishes, supposes, orders, asks or foresees it.

A clause's own mood decides first, then its auxiliary, and then the word that it depends on.
"""

from verbmotif.graph.document import MODALITIES
from verbmotif.graph.lexicon import by_word
from verbmotif.loaders.syntax.english import words
from verbmotif.loaders.syntax.events.clauses import (
    STATED_MODALITY,
    Clause,
    is_command,
    is_ranked,
    word_at,
)
from verbmotif.loaders.syntax.labels import AUXILIARIES, SUBJECTS
from verbmotif.loaders.syntax.trees import ROOT, Tree

ACTUAL = "actual"
_OF_MODAL = by_word(
    future="will 'll wo shall sha wilt shalt",
    conditional="would wouldst",
    possible="can ca cannot canst could couldst may might mayst",
    ordered="must should ought need shouldst",
)
_OF_MARK = by_word(conditional="if unless provided providing supposing", possible="lest", asked="whether")
# Of a clause with its own tense, by the verb, adjective or noun above it. What is merely said counts as stated.
_OF_TENSED = by_word(
    wished="wish hope pray want prefer desire",
    possible="think believe feel suppose guess imagine suspect doubt fear assume presume reckon fancy dream pretend "
    "seem appear speculate hypothesize theorize rumor afraid possible likely unlikely probable possibility "
    "belief opinion idea suspicion theory daresay deny allege impression",
    future="expect predict foresee anticipate forecast prophesy",
)
# Of an infinitive or a gerund, likewise. What is `actual` here is as actual as the word above.
_OF_UNTENSED = by_word(
    actual="begin start continue proceed cease stop keep finish resume manage happen chance come go get use help "
    "make let have force cause compel oblige lead see hear watch feel find notice observe catch leave live grow "
    "turn prove fail refuse decline neglect omit forget remember recall unable able dare bother venture hasten "
    "hurry contrive succeed choose tend serve know show reveal discover enjoy love like hate spend end sit stand "
    "lie remain take bring drive inspire prompt induce persuade convince enable allow permit teach learn glad "
    "happy sorry surprise please delight amaze astonish dismay shock proud lucky fortunate quick admit regret "
    "avoid set accustom accustomed wont surprised pleased delighted habit misfortune honor pleasure",
    wished="try plan aim goal hope intention intent purpose dream insist",
    ordered="ask tell order command urge instruct advise beg require forbid direct bid request demand encourage "
    "invite warn recommend suggest need suppose supposed ought implore entreat press pressure call commission "
    "necessary duty obligation",
    possible="seem appear say think believe report allege rumor consider claim pretend imagine likely unlikely "
    "possible impossible easy hard difficult risk deny capable ability opportunity possibility right power means "
    "idea thought danger fear afraid free enough sufficient accuse suspect charge",
    future="be expect promise threaten vow pledge agree schedule due about bind bound sure certain destine doom "
    "prepare ready wait slate prospect",
)
# As nouns they differ from the verbs.
_OF_NOUN = _OF_TENSED | _OF_UNTENSED | {"chance": "possible", "order": "wished", "challenge": "wished"}
_DEMANDING = words("demand insist suggest propose recommend request order require ask urge command decree")
_ASKING = words("ask wonder inquire question")
_ANSWERING = _ASKING | words("know see decide doubt determine check consider learn discover tell")
# With them, "would" tells what later came true, or what used to happen.
_HABITUAL = words("often oftentimes sometimes frequently usually occasionally regularly")
_WOULD_OF_FACT = _HABITUAL | words(
    "later eventually ultimately soon subsequently always then again also thereafter go become remain continue"
)
_MUSING = words("say think like have imagine")
_PERCEIVING = words("see hear feel smell taste sense remember recall")
_HEDGES = words("perhaps maybe possibly probably presumably allegedly supposedly almost nearly")
_OF_TIME = words("when until till before after once")
_PRESUPPOSING = words("after since despite in on upon having")
_LONGEST_QUESTION = 60


def mark_modality(tree: Tree, clauses: dict[int, Clause]) -> None:
    """Call it after `mark_negation`."""
    supposes = any("if" in clause.marks or "unless" in clause.marks for clause in clauses.values())
    for clause in clauses.values():
        if STATED_MODALITY in clause.token.feats:
            stated = clause.token.feats.partition(STATED_MODALITY)[2].partition("|")[0].lower()
            clause.modality = stated if stated in MODALITIES else ""
            continue
        clause.modality = (
            _of_mark(clause)
            or _of_mood(tree, clause)
            or _of_auxiliary(tree, clause, supposes=supposes)
            or _from_above(tree, clause)
            or ACTUAL
        )


def _completes(clause: Clause, lemmas: frozenset[str]) -> bool:
    parent = clause.parent
    return bool(
        parent and clause.relation == "ccomp" and clause.place > parent.place and parent.lemma in lemmas
    )


def _of_mark(clause: Clause) -> str:
    if "as" in clause.marks and ("if" in clause.marks or "though" in clause.marks):
        return "possible"
    if "if" in clause.marks and _completes(clause, _ANSWERING):
        return "asked"
    return next((_OF_MARK[mark] for mark in clause.marks if mark in _OF_MARK), "")


def _of_mood(tree: Tree, clause: Clause) -> str:
    """Questions, commands, and conditions such as "had she known"."""
    subject, helper = (
        min(clause.under(*names), default=None) for names in ((*SUBJECTS, "expl"), AUXILIARIES)
    )
    inverted = subject is not None and helper is not None and helper < subject
    openers = (child for child in clause.under(*SUBJECTS, "obj", "advmod") if child < clause.place)
    has_question_word = any(tree.tokens[child].pos in ("WP", "WRB") for child in openers)
    if has_question_word and _completes(clause, _ASKING):
        return "asked"
    is_main = clause.relation == "root" or (clause.relation == "ccomp" and clause.place < clause.token.head)
    marked = inverted or (has_question_word and clause.relation in ("root", "ccomp", "parataxis", "conj"))
    if (marked or is_main) and _ends_in_question_mark(tree, clause.place, plainly=not marked):
        return "asked"
    if (
        inverted
        and clause.auxiliaries[0] in ("had", "were", "should")
        and clause.relation in ("advcl", "ccomp")
    ):
        return "conditional"
    return "ordered" if is_command(tree, clause) else ""


def _ends_in_question_mark(tree: Tree, verb: int, *, plainly: bool) -> bool:
    """A clause in the order of a statement must end `plainly`: the mark may belong to a later clause or a quotation."""
    for token in tree.tokens[verb + 1 : verb + _LONGEST_QUESTION]:
        if token.form[0] in "?.!;:" or (plainly and token.pos in ("``", "''", "CC", ":")):
            return token.form[0] == "?"
    return False


def _of_auxiliary(tree: Tree, clause: Clause, *, supposes: bool) -> str:
    adverbs = {word_at(tree, child) for child in clause.under("advmod")}
    first, *rest = clause.auxiliaries or [""]
    if first == "'d" and (rest[:1] != ["been"] if rest else clause.token.pos != "VBN"):
        first = "would"
    if first not in _OF_MODAL:
        return "" if adverbs.isdisjoint(_HEDGES) else "possible"
    if (
        first == "should"
        and word_at(tree, min(clause.under(*SUBJECTS), default=-1)) == "i"
        and (rest or clause.lemma in _MUSING)
    ):
        return "conditional"  # the old "I should say"
    if first == "will" and not adverbs.isdisjoint(_HABITUAL):
        return ACTUAL
    if first == "would" and "have" not in rest and not supposes:
        if clause.relation == "ccomp" and clause.parent and _is_past(clause.parent):
            return "future"  # "said that she would come"
        if not _WOULD_OF_FACT.isdisjoint([*adverbs, clause.lemma]):
            return ACTUAL
    if first == "could" and not rest and clause.lemma in _PERCEIVING and not supposes:
        return ACTUAL
    return "possible" if first == "must" and "have" in rest else _OF_MODAL[first]


def _is_past(clause: Clause) -> bool:
    if clause.auxiliaries:
        return clause.auxiliaries[0] in ("had", "did", "was", "were")
    return clause.token.pos in ("VBD", "VBN")


def _from_above(tree: Tree, clause: Clause) -> str:
    parent, head = clause.parent, clause.token.head
    if clause.marks[-1:] == ["to"] and (outer := clause.under("nsubj:outer")):
        return _OF_NOUN.get(tree.lemma(outer[0]), "")  # "the aim is to win"
    if head == ROOT or (clause.relation == "conj" and parent is None):
        return ""
    above, word = parent.modality if parent else "", tree.lemma(head)
    if parent and clause.relation == "conj":
        return above if _shares_modality(clause, parent) else ""
    if clause.form == "finite" or (clause.has_subject and clause.form == "bare" and "that" in clause.marks):
        return _of_tensed(clause, word, above)
    if parent and clause.relation in ("xcomp", "ccomp"):
        return _of_complement(clause, parent)
    if clause.form == "infinitive":
        return _of_infinitive(tree, clause, word, above)
    if clause.relation == "acl":
        return _OF_NOUN.get(word, "") if clause.marks else ""
    if (
        not {"of", "on", "about", "at", "with"}.isdisjoint(clause.marks)
        and _OF_UNTENSED.get(word, ACTUAL) != ACTUAL
    ):
        return _OF_UNTENSED[word]  # "dreamt of going", "capable of going"
    is_presupposed = clause.place < head or not _PRESUPPOSING.isdisjoint(clause.marks + clause.auxiliaries)
    return "" if is_presupposed else above


def _shares_modality(clause: Clause, parent: Clause) -> bool:
    """A conjunct with its own tense shares only what comes from outside both, such as an "if"."""
    if clause.form != "finite" or (clause.continued and clause.token.pos == "VBP"):
        return True
    has_modal = bool(parent.auxiliaries) and parent.auxiliaries[0] in (*_OF_MODAL, "'d")
    return parent.form == "finite" and parent.relation != "root" and not has_modal


def _of_tensed(clause: Clause, word: str, above: str) -> str:
    if clause.relation == "advcl":
        # "She will go when he comes"
        timed = not _OF_TIME.isdisjoint(clause.marks) and not _is_past(clause)
        return above if timed and above in ("future", "ordered") else ""
    if clause.relation not in ("ccomp", "csubj", "csubj:pass", "acl") or clause.place < clause.token.head:
        return ""
    is_subjunctive = clause.form == "bare" or (clause.token.pos == "VBP" and "that" in clause.marks)
    return "ordered" if word in _DEMANDING and is_subjunctive else _OF_TENSED.get(word, "")


def _of_complement(clause: Clause, parent: Clause) -> str:
    word = parent.lemma
    if clause.token.upos != "VERB" and not clause.auxiliaries:
        return parent.modality
    if word in ("help", "resist") and parent.negated and clause.form == "ing":
        return ACTUAL  # "could not help laughing"
    if clause.form == "infinitive" and (own := _without_object(parent)):
        return own
    own = _OF_UNTENSED.get(word) or ("wished" if clause.form == "infinitive" else ACTUAL)
    if own == ACTUAL and parent.negated and not clause.negated and word not in ("fail", "cease", "stop"):
        return "possible"  # "did not see him leave"
    return parent.modality if own == ACTUAL else own


def _without_object(parent: Clause) -> str:
    """Of the infinitive after a verb that has none. Whoever "had to" leave has left."""
    if parent.has("obj", "compound:prt"):
        return ""
    if parent.lemma in ("ask", "beg", "demand", "request") and not (parent.passive or parent.has("iobj")):
        return "wished"
    if parent.lemma == "go" and parent.token.pos == "VBG":
        return "future"
    if parent.lemma in ("like", "love") and parent.modality == "conditional":
        return "wished"
    must = parent.lemma == "have" or (parent.lemma == "get" and parent.token.pos == "VBN")
    return "ordered" if must and (parent.negated or not _is_past(parent)) else ""


def _of_infinitive(tree: Tree, clause: Clause, word: str, above: str) -> str:
    """One of purpose or result, or one that belongs to a noun or an adjective."""
    head, before = tree.tokens[clause.token.head], word_at(tree, min(clause.under("mark")) - 1)
    is_result = before in ("only", "but") or (before == "," and clause.lemma in ("find", "discover"))
    if is_result or is_ranked(tree, clause.token.head):
        return above
    if head.upos == "VERB":
        went_on = (word, word_at(tree, clause.token.head + 1)) == ("go", "on")
        took_time = word == "take" and clause.parent is not None and clause.parent.has("expl")
        return above if went_on or took_time else "wished"
    own = _OF_NOUN.get(word) or ("wished" if clause.relation == "acl" else "possible")
    return above if own == ACTUAL else own
