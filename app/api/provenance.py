"""What a methods section needs: how a corpus was made, from what, and how far its people can be trusted."""

import hashlib
import json
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from verbmotif.graph.document_set import DocumentSet
from verbmotif.loaders.cast_list import CastList
from verbmotif.loaders.pipeline.running import FinishedDocument
from verbmotif.loaders.predictions import INPUT_RESOLVER
from verbmotif.loaders.reading import ReadOptions, ReadReport
from verbmotif.motifs.settings import CountSettings
from verbmotif.support.cache import key_of
from verbmotif.support.hashing import file_digest
from verbmotif.support.settings import flags_of
from verbmotif.support.wording import counted


def input_note(
    documents: Sequence[FinishedDocument], report: ReadReport, metadata: str | None, cast: CastList | None
) -> dict[str, Any]:
    """What a corpus remembers of the input that `run` made it from.

    `sha256` is of the lines that `sha256sum` prints for the files that gave a document, sorted by their paths below
    the input.
    """
    origins = {listing.origin for listing, _ in documents}
    # A pipe cannot be read twice.
    hashes = sorted((one.file, file_digest(Path(one.shown))) for one in origins if Path(one.shown).is_file())
    listed = "".join(f"{digest}  {name}\n" for name, digest in hashes)
    return {
        "files": len(origins),
        "sha256": hashlib.sha256(listed.encode()).hexdigest() if len(hashes) == len(origins) else None,
        "metadata_sha256": metadata and file_digest(Path(metadata)),
        "cast_sha256": file_digest(cast.path) if cast and cast.corrections else None,
        "unreadable": len(report.failures),
        "duplicates": report.duplicates,
        "warnings": len(report.warnings),
        "cleaned": dict(sorted(report.cleaned.items())),
        "content": _content(listing.digest for listing, _ in documents),
    }


def provenance_of(corpus: DocumentSet) -> dict[str, Any]:
    """Of a whole corpus. Its `input` is None unless `run` made it, and nothing has been loaded into it since."""
    stored = corpus.read("Document", ["version", "parser", "resolver", "digest"]).to_pydict()
    versions, parsers, resolvers = (
        sorted(set(filter(None, stored[n]))) for n in ("version", "parser", "resolver")
    )
    made = dict(corpus.remembered.get("input") or {})
    is_current = made.pop("content", None) == _content(stored["digest"])
    read = ReadOptions(**corpus.remembered.get("read", {}))
    count = CountSettings(**corpus.remembered.get("count", {}))
    measured = json.loads(
        (files("verbmotif.learning.resolver") / "data" / "accuracy.json").read_text("utf-8")
    )
    shown = {"metadata": Path(read.metadata).name} if read.metadata else {}
    record = {
        "corpus": corpus.name,
        "documents": len(corpus),
        "verbs": corpus.verbs,
        "annotated": int(corpus.catalog["annotated"].sum()),
        "without_chains": int((~corpus.is_chained).sum()),
        "verbmotif": versions,
        "parsers": parsers,
        "resolvers": [
            {"fingerprint": one, **measured.get(one, {"name": None, "accuracy": None})} for one in resolvers
        ],
        "settings": asdict(read) | shown | {"arguments": corpus.arguments} | asdict(count),
        "flags": shlex.join(
            [*flags_of(read, shown), *(["--metadata", *shown.values()] if shown else []), *flags_of(count)]
        ),
        "input": made if is_current else None,
    }
    return record | {"methods": " ".join(_sentences(record))}


def _sentences(record: dict[str, Any]) -> Iterable[str]:
    settings, made = record["settings"], record["input"]
    yield (
        f"{counted(record['documents'], 'document')} with {counted(record['verbs'], 'verb')} went through verbmotif "
        f"{' and '.join(record['verbmotif']) or 'of an earlier release'}, with {settings['arguments']} arguments, a "
        f"window of {counted(settings['window'], 'verb')}, and "
        + (f"the settings {record['flags']}." if record["flags"] else "default settings.")
    )
    if made:
        yield f"They came from {counted(made['files'], 'file')}" + (
            f" (SHA-256 of their checksums: {made['sha256'][:16]})." if made["sha256"] else "."
        )
        yield _left_out(record)
        if made["warnings"]:
            yield f"Reading gave {counted(made['warnings'], 'warning')}, listed in provenance.json."
        if made["cleaned"]:
            yield f"Cleaning took out {', '.join(made['cleaned'])}."
    if record["parsers"]:
        yield f"The texts were parsed with {' and '.join(record['parsers'])}."
    if record["annotated"]:
        yield f"Coreference was annotated in {counted(record['annotated'], 'document')}."
    yield from map(_resolved_by, record["resolvers"])
    if made and made["cast_sha256"]:
        yield f"Names and identities were corrected by a cast list (SHA-256 {made['cast_sha256'][:16]})."


def _left_out(record: dict[str, Any]) -> str:
    counts = {
        "unreadable, whether a file or a document": record["input"]["unreadable"],
        "a duplicate": record["input"]["duplicates"],
        "without coreference, from the counts": record["without_chains"],
    }
    parts = [f"{count:,} as {why}" for why, count in counts.items() if count]
    return f"Left out were {'; '.join(parts)}." if parts else "No document was left out."


def _resolved_by(resolver: dict[str, Any]) -> str:
    if resolver["fingerprint"] == INPUT_RESOLVER:
        return "Predicted coreference came with the input, and its accuracy is not known."
    if not (accuracy := resolver["accuracy"]):
        return f"Coreference was predicted by the model {resolver['fingerprint']}, whose accuracy is not on record."
    return (
        f"Coreference was predicted by verbmotif's {resolver['name']} model ({resolver['fingerprint']}). "
        "On other texts, which served to develop its rules but not to train it, it gives an argument to the "
        "right named "
        f"character with F1 {accuracy['named_f1']:.3f} and the right gender with accuracy {accuracy['gender']:.3f} "
        f"(four novels of the Project Dialogism Novel Corpus), has B-cubed F1 {accuracy['b3_f1']:.3f} over people (ten "
        f"passages of LitBank), and resolves {accuracy['right']:.1%} of GAP's ambiguous pronouns."
    )


def _content(digests: Iterable[str | None]) -> str:
    return key_of(sorted(map(str, digests)))
