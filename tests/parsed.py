"""Raw text as a document, as a story, and as the bundled model resolves it. Tests that use these need the parser."""

from verbmotif.api.learning.models import as_model
from verbmotif.learning.features.text import Text
from verbmotif.learning.people.story import Story
from verbmotif.learning.resolver.resolving import resolve_documents
from verbmotif.loaders.reading import ReadOptions
from verbmotif.loaders.syntax.conversion import to_document
from verbmotif.loaders.syntax.parsing import parse_text
from verbmotif.loaders.syntax.trees import ParsedDocument


def parsed(text, name="text"):
    sentences, offsets = parse_text(text, ReadOptions(), name)
    return to_document(
        ParsedDocument(name, sentences=sentences, source=text, offsets=offsets), ReadOptions(), name
    )


def story_of(text):
    return Story.of(Text(parsed(text)))


def resolved(*documents):
    return [one for batch in resolve_documents(documents, as_model(None)) for one in batch.documents]


def who(text):
    """The person's name for each event, such as "sell.S"."""
    (document,) = resolved(parsed(text))
    return {
        f"{verb.lemma}.{port.gram_fct}": port.predicted_name for verb in document.verbs for port in verb.ports
    }
