"""One spelling for each verb: the American one. Rules reach the rare verbs that a list would lack."""

import re

from verbmotif.loaders.syntax.english import pairs, words

# These have an s everywhere.
_ALWAYS_ISE = re.compile(
    r"(?:[aow]|[^q]u|(?<!ti)v|pr|^.{0,2}|(?:er|ex|in|um|pre)c|advert|chast|^mort|desp|(?:pro|pre|sur|^de)m|franch"
    r"|merchand)ise$"
)
_OUR = re.compile(r"(arb|lab|ghb|col|arm|[ln]am|rum|hum|hon|succ|vap|[fs]av|[el]av|clang)our$")
# Endings, so that "outmanoeuvre" and "re-enrol" follow.
_ENDINGS = pairs(
    "lyse:lyze practise:practice licence:license centre:center metre:meter mitre:miter sabre:saber "
    "reconnoitre:reconnoiter manoeuvre:maneuver manœuvre:maneuver enrol:enroll fulfil:fulfill instil:instill "
    "distil:distill instal:install enthral:enthrall appal:appall plough:plow mould:mold moult:molt "
    "smoulder:smolder programme:program catalogue:catalog gaol:jail grey:gray annexe:annex "
    "anaesthetise:anesthetize anaesthetize:anesthetize haemorrhage:hemorrhage enquire:inquire "
    "despatch:dispatch cosy:cozy"
)
_ENDING = re.compile(f"(?:{'|'.join(_ENDINGS)})$")
# Without the hyphen they are other verbs.
HYPHENATED = words(
    "re-sign re-cover re-form re-create re-lease re-press re-sort re-serve re-store re-count re-mark re-treat "
    "re-collect re-solve re-place re-pose re-present re-prove re-search re-strain re-tire re-dress re-lay"
)


def american(lemma: str) -> str:
    if found := _ENDING.search(lemma):
        return lemma[: found.start()] + _ENDINGS[found[0]]
    if lemma.endswith("ise") and not _ALWAYS_ISE.search(lemma):
        return f"{lemma[:-3]}ize"
    return _OUR.sub(r"\1or", lemma)


def spellings(label: str) -> list[str]:
    """The labels under which a corpus may have the verb that a user has typed, the typed one first."""
    parts = list(map(american, label.split(" ")))
    closed = [part if part in HYPHENATED else part.replace("-", "") for part in parts]
    hyphenated = re.sub(r"\bco(?!-)", "co-", " ".join(parts))
    return list(dict.fromkeys([label, " ".join(parts), " ".join(closed), hyphenated]))
