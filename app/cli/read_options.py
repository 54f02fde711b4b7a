"""The flags of every command that takes an INPUT."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from verbmotif.cli.options import together
from verbmotif.graph.document import PORT_SETS
from verbmotif.loaders.reading import ARGUMENTS, FORMATS, PARTITIONS

_FLAGS = {
    "format": click.option(
        "--input-format",
        "read_format",
        type=click.Choice(FORMATS),
        help="Read every file in this format. By default each file's content decides.",
    ),
    "arguments": click.option(
        "--arguments",
        "read_arguments",
        type=click.Choice(ARGUMENTS),
        help="basic (the default) takes a verb's own dependents. propagated also passes arguments through "
        "coordination and control, and resolves relative pronouns.",
    ),
    "ports": click.option(
        "--ports",
        "read_ports",
        type=click.Choice(list(PORT_SETS)),
        help="core (the default) takes subjects and objects. extended adds prepositional arguments, as the "
        'role P, and copular "be".',
    ),
    "annotated": click.option(
        "--annotated/--not-annotated",
        "read_annotated",
        default=None,
        help="Say whether the documents have coreference annotation. By default each one's source decides.",
    ),
    "mentions": click.option(
        "--mentions",
        "read_mentions",
        is_flag=True,
        default=None,
        help="Keep every gold mention, not only those that are a verb's argument.",
    ),
    "doc_types": click.option(
        "--doc-type",
        "read_doc_types",
        multiple=True,
        metavar="TYPE",
        help="Keep only Gigaword documents of this type, such as story. May be repeated.",
    ),
    "partition": click.option(
        "--partition",
        "read_partition",
        type=click.Choice([*PARTITIONS, "development"]),
        help="Keep only the files whose folder or name puts them in this partition.",
    ),
    "encoding": click.option(
        "--encoding",
        "read_encoding",
        metavar="NAME",
        help="The encoding of files that do not declare one, such as latin-1. The default is UTF-8.",
    ),
    "spacy_model": click.option(
        "--spacy-model",
        "read_spacy_model",
        metavar="NAME",
        help="The spaCy pipeline that parses inputs without syntax. The default is en_core_web_sm.",
    ),
    "reparse": click.option(
        "--reparse",
        "read_reparse",
        is_flag=True,
        default=None,
        help="Keep the tokens and chains, and take tags and trees from spaCy, as raw text gets them.",
    ),
    "text_column": click.option(
        "--text-column",
        "read_text_column",
        metavar="NAME",
        help="The column of a table that holds the texts. By default it is text, body or content.",
    ),
    "id_column": click.option(
        "--id-column",
        "read_id_column",
        metavar="NAME",
        help="The column that names the documents. By default it is id or doc_id; else ids come from the texts.",
    ),
    "genre_column": click.option(
        "--genre-column",
        "read_genre_column",
        metavar="NAME",
        help="The column that holds the genres. By default it is genre.",
    ),
    "predicted": click.option(
        "--predicted",
        "read_predicted",
        is_flag=True,
        default=None,
        help="The input's chains are a system's output: keep them as predictions, never as annotation.",
    ),
}


def read_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags, and hand those that were given to the command as `read`: keywords of ReadOptions."""

    @wraps(command)
    def with_read(*args: Any, **kwargs: Any) -> Any:
        given = {name: kwargs.pop(f"read_{name}") for name in _FLAGS}
        read = {name: value for name, value in given.items() if value not in (None, ())}
        return command(*args, read=read, **kwargs)

    return together(*_FLAGS.values())(with_read)
