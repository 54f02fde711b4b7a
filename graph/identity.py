"""How a document is told from others: by its id in a store, and by its story anywhere."""

import hashlib

from verbmotif.graph.document import Document

# Below this, different stories can have the same verbs by chance.
_TELLING_VERBS = 5


def document_id(corpus: str, name: str) -> str:
    """`Document.id` in the graph. A corpus name has no slash, so this is unique."""
    return f"{corpus}/{name}"


def fingerprint(document: Document) -> int:
    """The same number for the same story, whatever its id, source format or coreference annotation."""
    parts = [f"{verb.lemma} {verb.sent_idx} {verb.tok_idx}" for verb in document.verbs]
    parts += [port.gram_fct + port.tok for verb in document.verbs for port in verb.ports]
    if len(document.verbs) < _TELLING_VERBS:
        parts.append(document.text or document.doc_id)
    return int.from_bytes(hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest(), signed=True)
