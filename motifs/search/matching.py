"""The one matcher: a single verb, a motif or a thread in skeletons. Tests hold it equal to `pattern_query`."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from verbmotif.graph.document import ROLES
from verbmotif.graph.document_set import DocumentSet, Numbers
from verbmotif.graph.tables import keys
from verbmotif.motifs.columns import ROLE_PAIRS
from verbmotif.motifs.counting import kernel
from verbmotif.motifs.counting.filters import Mask, among, has_lemma, holds, verb_names
from verbmotif.motifs.counting.kernel import FlatCorpus
from verbmotif.motifs.counting.skeletons import Skeletons
from verbmotif.motifs.counting.thread_paths import thread_ports
from verbmotif.motifs.search.notation import FLAGS, Pattern, PortPattern, VerbPattern
from verbmotif.motifs.search.pattern_query import port_choices
from verbmotif.motifs.settings import LETTERS, VERB_PAIRS, CountSettings


def match(skeletons: Skeletons, flat: FlatCorpus, pattern: Pattern, settings: CountSettings) -> Numbers:
    """A row of verbs for each occurrence, or of ports if the pattern is a thread."""
    if pattern.is_thread:
        allowed = {
            verb: fitting_verbs(skeletons, verb, settings)[flat.verb] & fitting_ports(skeletons, verb.port)
            for verb in set(pattern.verbs)
        }
        gaps = pattern.gaps_under(settings)
        return thread_ports(flat, settings, gaps, [allowed[verb] for verb in pattern.verbs])
    if len(pattern.verbs) > 1:
        return _match_motif(skeletons, flat, pattern, settings)
    (verb,) = pattern.verbs
    fits = fitting_verbs(skeletons, verb, settings) & ~flat.skipped
    if verb.port != PortPattern() or settings.filters_ports:
        fits &= _having(skeletons, fitting_ports(skeletons, verb.port) & ~flat.unfit)
    return np.flatnonzero(fits)[:, None]


def with_words(
    documents: DocumentSet, skeletons: Skeletons, verbs: Numbers, fitting: Mask, words: Sequence[str]
) -> Numbers:
    """Those of these single verbs that have a fitting port with one of these words, which no skeleton holds."""
    ports = fitting & np.isin(skeletons.verb_of_port, verbs)
    heads = documents.look_up("Port", ["lemma", "tok"], keys(skeletons.ports).to_numpy()[ports])
    ports[ports] = among(pc.coalesce(heads["lemma"], heads["tok"]), words)
    return np.flatnonzero(_having(skeletons, ports))[:, None]


def _match_motif(
    skeletons: Skeletons, flat: FlatCorpus, pattern: Pattern, settings: CountSettings
) -> Numbers:
    """A row of two or three verbs for each occurrence."""
    fit = [fitting_verbs(skeletons, verb, settings) & ~flat.skipped for verb in pattern.verbs]
    bits = kernel.link_bits(flat, settings)
    if len(fit) == 3:
        verbs = np.column_stack(kernel.connected_triples(bits))
        verbs = verbs[np.all([fits[verb] for fits, verb in zip(fit, verbs.T, strict=True)], axis=0)]
    else:
        verbs = _near_pairs(flat, fit[0], fit[1], settings.window)
    at = dict(zip(LETTERS, verbs.T, strict=False))
    pairs = ("ba",) if len(fit) == 2 else VERB_PAIRS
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
    verbs = skeletons.verbs
    fits = among(verb_names(verbs, settings), pattern.lemmas) if pattern.lemmas else np.ones(len(verbs), bool)
    if pattern.frame is not None:
        fits &= among(verbs["frame"], [pattern.frame])
    if pattern.other_than:
        fits &= ~has_lemma(verbs, pattern.other_than)
    for flag, wanted in pattern.flags:
        fits &= (among(verbs[FLAGS[flag]], [flag]) if flag in FLAGS else holds(verbs[flag])) == wanted
    for port in pattern.has:
        fits &= _having(skeletons, fitting_ports(skeletons, port))
    return fits


def fitting_ports(skeletons: Skeletons, pattern: PortPattern) -> Mask:
    roles = skeletons.roles
    fits: Mask = roles == ROLES.index(pattern.role) if pattern.role else np.ones(len(roles), bool)
    for name, allowed in port_choices(pattern).items():
        fits &= among(skeletons.ports[name], allowed)
    return fits


def _having(skeletons: Skeletons, ports: Mask) -> Mask:
    """The verbs that have one of these ports."""
    return np.bincount(skeletons.verb_of_port[ports], minlength=len(skeletons.verbs)) > 0


def _near_pairs(flat: FlatCorpus, first: Mask, second: Mask, window: int) -> Numbers:
    found = []
    for distance in range(1, window + 1):
        together = flat.document[:-distance] == flat.document[distance:]
        earlier = np.flatnonzero(first[:-distance] & second[distance:] & together)
        found.append(np.column_stack([earlier, earlier + distance]))
    return np.concatenate(found)
