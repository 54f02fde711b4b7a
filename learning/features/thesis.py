"""The 26 pair features of Arnold (2014), table 3.1, under his names and in the order of his ARFF file."""

import pandas as pd

from verbmotif.learning.pairs import Candidates

_OF_EACH_PORT = {
    "Lemma": "verb_lemma",
    "Pos": "verb_pos",
    "StanfLabel": "verb_stanfLabel",
    "Voice": "verb_voice",
    "PortGramFct": "gramFct",
    "BindRahmen": "verb_frame",
    "PortPos": "pos",
    "PortNer": "ner",
}
# "gleich" is German for "same", and "Bindungsrahmen" for the frame.
_IDENTITIES = {
    "LemmaGleich": "verb_lemma",
    "TokenGleich": "verb_tok",
    "PortLemmaGleich": "lemma",
    "PortTokenGleich": "tok",
    "BindRahmenGleich": "verb_frame",
    "StanfLblGleich": "verb_stanfLabel",
    "PortGrmFctGleich": "gramFct",
}


def thesis_features(candidates: Candidates) -> pd.DataFrame:
    """A row a pair. Strings are categories, and all else is a number."""
    categories = {
        column: candidates.ports[column].astype("category").array for column in _OF_EACH_PORT.values()
    }
    return pd.DataFrame(
        {
            **{f"Src{name}": categories[column][candidates.source] for name, column in _OF_EACH_PORT.items()},
            **{f"Tar{name}": categories[column][candidates.target] for name, column in _OF_EACH_PORT.items()},
            "Distance": candidates.distance,
            **{name: candidates.same(column).astype("int8") for name, column in _IDENTITIES.items()},
            "AnzahlSrcVerbRels": candidates.of_source("verb_verbRels"),
            "AnzahlTarVerbRels": candidates.of_target("verb_verbRels"),
        }
    )


def port_names(ports: pd.DataFrame) -> pd.Series:
    """A port's name, such as `3_0_S`, has its verb's idx, its place in the verb and its role."""
    place = ports.groupby(["doc", "verb"]).cumcount()
    return ports["verb"].astype("str") + "_" + place.astype("str") + "_" + ports["gramFct"]


def pair_names(candidates: Candidates) -> pd.DataFrame:
    """Which pair a row is."""
    names = port_names(candidates.ports).array
    return pd.DataFrame(
        {
            "Document": candidates.of_source("document"),
            "Source": names[candidates.source],
            "Target": names[candidates.target],
        }
    )
