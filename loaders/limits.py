"""The limits on input, each far above real use. docs/limits.md states them."""

from verbmotif.graph.document import Document
from verbmotif.graph.errors import InputError

# Neo4j refuses to index a longer key.
MAX_KEY_BYTES = 4000


def check_document(document: Document, file: str, line: int | None) -> None:
    """Raise InputError unless every store and every count can take the document."""
    for what, keys in ("id", [document.doc_id]), ("lemma", [verb.lemma for verb in document.verbs]):
        for key in keys:
            # No character takes more than four bytes.
            if len(key) > MAX_KEY_BYTES // 4 and len(key.encode()) > MAX_KEY_BYTES:
                cause = f"the {what} {key[:30]!r}... is longer than {MAX_KEY_BYTES:,} bytes: shorten it"
                raise InputError(file, line, cause)
