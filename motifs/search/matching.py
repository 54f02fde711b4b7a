"""Patterns in skeletons. The Cypher of `occurrences` defines what they match, and tests hold the two equal."""

import numpy as np

from verbmotif.graph.document import ROLES
from verbmotif.motifs.cache.skeletons import Mask, Skeletons, is_among
from verbmotif.motifs.columns import ROLE_PAIRS
from verbmotif.motifs.counting import kernel
from verbmotif.motifs.counting.kernel import FlatCorpus, Numbers
from verbmotif.motifs.search.notation import LETTERS, Pattern, PortPattern, VerbPattern
from verbmotif.motifs.search.occurrences import port_choices
from verbmotif.motifs.settings import VOICES, CountSettings


def match_motif(skeletons: Skeletons, flat: FlatCorpus, pattern: Pattern, settings: CountSettings) -> Numbers:
    """A row of two or three verbs for each occurrence."""
    fit = [fitting_verbs(skeletons, verb, settings) & ~flat.skipped for verb in pattern.verbs]
    bits = kernel.link_bits(flat, settings)
    if len(fit) == 3:
        verbs = np.column_stack(kernel.connected_triples(bits))
        verbs = verbs[np.all([fits[verb] for fits, verb in zip(fit, verbs.T, strict=True)], axis=0)]
    else:
        verbs = _near_pairs(flat, fit[0], fit[1], settings.window)
    at = dict(zip(LETTERS, verbs.T, strict=False))
    pairs = ("ba",) if len(fit) == 2 else ("ba", "ca", "cb")
    links = {pair: kernel.links_between(bits, at[pair[0]], at[pair[1]]) for pair in pairs}
    shapes = [[(links[pair] > 0) == (pair in linked) for pair in pairs] for linked in pattern.structures]
    keep = np.all(shapes, axis=1).any(axis=0)
    for pair, roles in (pattern.links or {}).items():
        keep &= links[pair] == sum(1 << ROLE_PAIRS.index(each) for each in roles)
    for pair in pattern.linked:
        later, earlier = (fitting_ports(skeletons, pattern.verb(letter).port) for letter in pair)
        joined = np.zeros_like(bits)
        for source, target in kernel.links(flat, settings):
            wanted = later[source] & earlier[target]
            verb = flat.verb[source[wanted]]
            joined[verb, verb - flat.verb[target[wanted]]] = 1
        keep &= kernel.links_between(joined, at[pair[0]], at[pair[1]]) > 0
    return np.asarray(verbs[keep])


def fitting_verbs(skeletons: Skeletons, pattern: VerbPattern, settings: CountSettings) -> Mask:
    names = skeletons.names(settings)
    fits = is_among(names, pattern.lemmas) if pattern.lemmas else np.ones(len(names), bool)
    if pattern.frame is not None:
        fits &= skeletons.among("verb.frame", [pattern.frame])
    if pattern.other_than:
        fits &= ~skeletons.has_lemma(pattern.other_than)
    for flag, holds in pattern.flags:
        has = skeletons.among("verb.voice", [flag]) if flag in VOICES else skeletons.holds(f"verb.{flag}")
        fits &= has == holds
    for port in pattern.has:
        fits &= np.bincount(skeletons.verb_of_port[fitting_ports(skeletons, port)], minlength=len(fits)) > 0
    return fits


def fitting_ports(skeletons: Skeletons, pattern: PortPattern) -> Mask:
    roles = skeletons.numbers("port.role")
    fits = roles == ROLES.index(pattern.role) if pattern.role else np.ones(len(roles), bool)
    for name, allowed in port_choices(pattern).items():
        fits &= skeletons.among(f"port.{name}", allowed)
    return fits


def _near_pairs(flat: FlatCorpus, first: Mask, second: Mask, window: int) -> Numbers:
    found = []
    for distance in range(1, window + 1):
        together = flat.document[:-distance] == flat.document[distance:]
        earlier = np.flatnonzero(first[:-distance] & second[distance:] & together)
        found.append(np.column_stack([earlier, earlier + distance]))
    return np.concatenate(found)
