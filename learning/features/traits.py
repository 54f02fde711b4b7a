"""What each port is like, whatever it is paired with. Where the input says little, tags and word lists help."""

import numpy as np
import pandas as pd

from verbmotif.learning.features import lexicon
from verbmotif.learning.features.context import port_contexts
from verbmotif.learning.features.lexicon import DEFINITE
from verbmotif.learning.pairs import Candidates, Rows
from verbmotif.loaders.syntax.english import REFLEXIVE_ENDINGS

KINDS = ("pronoun", "name", "noun")
_PRONOUN_TAGS = ("PRP", "PRP$", "WP", "WDT", "DT", "EX")


def port_kinds(ports: pd.DataFrame) -> pd.Series:
    """One of KINDS for each port. Numbers and other rare heads go with the nouns."""
    untagged = (ports["pos"] == "") & (ports["upos"] == "")
    pronoun = (
        ports["pos"].isin(_PRONOUN_TAGS)
        | (ports["upos"] == "PRON")
        | (untagged & ports["tok"].str.lower().isin(lexicon.PERSONAL))
    )
    name = ports["pos"].isin(("NNP", "NNPS")) | (ports["upos"] == "PROPN")
    return pd.Series(np.select([pronoun, name], KINDS[:2], KINDS[2]), index=ports.index, dtype="str")


def is_reflexive(ports: pd.DataFrame) -> pd.Series:
    word = ports["tok"].str.lower()
    return word.isin(lexicon.PERSONAL) & word.str.endswith(REFLEXIVE_ENDINGS)


def own_subjects(ports: pd.DataFrame) -> Rows:
    """For each port but a subject, the subject before it in its verb, or -1."""
    is_subject = ports["gramFct"] == "S"
    subjects = pd.Series(ports.index, dtype="float64").where(is_subject)
    latest = subjects.groupby([ports["doc"], ports["verb"]]).ffill().fillna(-1).to_numpy(np.int64)
    return np.where(is_subject, -1, latest)


def optional_input(candidates: Candidates) -> tuple[str, ...]:
    """What most of these ports come with, of the things that a format may lack."""
    ports = candidates.ports
    has = {
        "text": ports["doc"].isin(candidates.texts),
        "phrases": ports["phrase"] != "",
        "trees": ports["doc"].isin([doc for doc, document in candidates.written.items() if document.trees]),
    }
    return tuple(name for name, flags in has.items() if flags.mean() > 0.5)


def port_traits(candidates: Candidates) -> pd.DataFrame:
    """A row for each port: its context, and what follows from its words."""
    ports, traits = candidates.ports, port_contexts(candidates)
    word = ports["tok"].where(ports["tok"] != "", ports["lemma"]).str.lower()
    lemma = ports["lemma"].str.lower().where(ports["lemma"] != "", word)
    traits["doc"], traits["word"], traits["kind"] = ports["doc"], word, port_kinds(ports)
    traits["pronoun"] = _mapped(word, lexicon.PERSONAL).where(traits["kind"] == "pronoun", "")
    traits["head"] = traits["pronoun"].where(traits["pronoun"] != "", lemma)
    traits["phrase"] = ports["phrase"].str.lower()
    traits["number"] = _number(ports, traits)
    traits["gender"] = _gender(ports, traits)
    traits["animacy"] = _animacy(ports, traits)
    traits["definiteness"] = _definiteness(ports)
    traits["form"] = _form(ports, traits)
    traits["reflexive"] = is_reflexive(ports)
    _add_recurrence(ports, traits)
    _add_voices(ports, traits)
    return traits


def _mapped(column: pd.Series, values: dict[str, str]) -> pd.Series:
    return column.map(values).fillna("").astype("str")


def _first_of(choices: dict[str, pd.Series], default: pd.Series | str = "") -> pd.Series:
    return pd.Series(
        np.select(list(choices.values()), list(choices), np.asarray(default, object)), dtype="str"
    )


def _number(ports: pd.DataFrame, traits: pd.DataFrame) -> pd.Series:
    pronoun, word, tag = traits["pronoun"], traits["word"], ports["pos"]
    return _first_of(
        {
            "": pronoun == "you",
            "Plur": pronoun.isin(("we", "they"))
            | word.isin(("these", "those"))
            | tag.isin(("NNS", "NNPS"))
            | ports["coordinated"],
            "Sing": (pronoun != "") | word.isin(("this", "that")) | tag.isin(("NN", "NNP")),
        },
        ports["number"],
    )


def _gender(ports: pd.DataFrame, traits: pd.DataFrame) -> pd.Series:
    pronoun, head = traits["pronoun"], traits["head"]
    name = traits["kind"] == "name"
    return _first_of(
        {
            "Masc": (pronoun == "he") | head.isin(lexicon.MALE) | (name & head.isin(lexicon.MALE_NAMES)),
            "Fem": (pronoun == "she") | head.isin(lexicon.FEMALE) | (name & head.isin(lexicon.FEMALE_NAMES)),
            "Neut": pronoun == "it",
        },
        traits["name_gender"].where(name & (ports["gender"] == ""), ports["gender"]),
    )


def _animacy(ports: pd.DataFrame, traits: pd.DataFrame) -> pd.Series:
    pronoun, head = traits["pronoun"], traits["head"]
    return _first_of(
        {
            "person": pronoun.isin(("i", "we", "you", "he", "she"))
            | head.isin(lexicon.PEOPLE)
            | traits["gender"].isin(("Masc", "Fem"))
            | ports["ner"].isin(("PERSON", "PER")),
            "group": head.isin(lexicon.GROUPS) | ports["ner"].isin(("ORG", "ORGANIZATION", "NORP", "GPE")),
            "thing": (pronoun == "it")
            | head.isin(("this", "that", "which", "what"))
            | ~ports["ner"].isin(("O", ""))
            | ((traits["kind"] == "name") & (traits["impersonal"] > 0.3)),
            "agent": (traits["kind"] == "noun") & head.str.contains("...(?:er|or|ist|ian|ant)$"),
            "abstract": head.str.contains("..(?:ion|ment|ness|ity|ing|nce|ism|ship)$"),
        }
    )


def _definiteness(ports: pd.DataFrame) -> pd.Series:
    determiner = ports["determiner"]
    return _first_of(
        {
            "possessed": ports["possessor"] != "",
            "the": determiner == "the",
            "this": determiner.isin(DEFINITE),
            "a": determiner.isin(("a", "an")),
            "quantified": determiner != "",
            "bare": ports["phrase"] != "",
        }
    )


def _form(ports: pd.DataFrame, traits: pd.DataFrame) -> pd.Series:
    """A few dozen classes, such as "she", "relative" or "noun Plur person"."""
    word, pronominal = traits["word"], traits["kind"] == "pronoun"
    described = traits["kind"] + " " + traits["number"] + " " + traits["animacy"]
    in_relative = ports["pos"].isin(("WDT", "WP")) | ports["verb_stanfLabel"].isin(("acl:relcl", "rcmod"))
    return _first_of(
        {
            "relative": pronominal & word.isin(lexicon.RELATIVES) & in_relative,
            "this": word.isin(("this", "that")),
            "these": word.isin(("these", "those")),
            "indefinite": word.isin(lexicon.INDEFINITES),
        },
        traits["pronoun"].where(traits["pronoun"] != "", described),
    )


def _add_recurrence(ports: pd.DataFrame, traits: pd.DataFrame) -> None:
    same_head = ports["verb"].groupby([traits["doc"], traits["head"]])
    traits["ports_before"] = same_head.cumcount()
    traits["head_share"] = same_head.transform("size") / ports.groupby("doc")["verb"].transform("size")
    traits["verbs_since_head"] = same_head.diff().fillna(-1)
    traits["verbs_until_head"] = -same_head.diff(-1).fillna(1)
    for pronoun in ("i", "you"):
        traits[f"{pronoun}_share"] = (traits["pronoun"] == pronoun).groupby(traits["doc"]).transform("mean")


def _add_voices(ports: pd.DataFrame, traits: pd.DataFrame) -> None:
    """Who speaks: the turn, and for a quotation the subject of the verb of speech beside it."""
    doc, speaker = traits["doc"], ports["verb_speaker"]
    traits["turn"] = (speaker != speaker.shift()).cumsum()
    traits["speakers"] = speaker.where(speaker != "").groupby(doc).transform("nunique")
    traits["reports"] = (
        ports["verb_lemma"].isin(lexicon.SPEECH_VERBS) & (ports["gramFct"] == "S") & (traits["quote"] == 0)
    )
    reporter = pd.Series(ports.index, dtype="float").where(traits["reports"])
    sentence = ports["verb_sentIdx"].astype("float")
    of_sentence = reporter.groupby([doc, sentence]).transform("first")
    of_quote = of_sentence.groupby([doc, traits["quote"]]).transform("first")
    traits["reporter"] = of_quote.where(traits["quote"] > 0).fillna(-1).astype("int64")
    # Whom "I" and "you" stand for, where the input names the speakers.
    traits["referent"] = speaker.where(traits["pronoun"] == "i", ports["verb_addressee"]).where(
        traits["pronoun"].isin(("i", "you")) & (traits["quote"] == 0), ""
    )
