"""The groups of commands, and how an error reaches the user."""

import logging
from typing import Any

import click

from verbmotif.graph.errors import VerbmotifError


class _Main(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when `head` has seen enough
        except VerbmotifError as error:
            raise click.ClickException(printable(str(error), keep="\n")) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{where}{error.strerror or error}")) from None


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + printable(record.getMessage()), err=True)


_HANDLER = _Stderr()


def printable(text: str, keep: str = "") -> str:
    """Text from a corpus with its control characters spelled out, so that it cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else c.encode("unicode_escape").decode() for c in text)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="verbmotif")
def main() -> None:
    """Load corpora into a graph of verbs, count their motifs, and learn coreference from them.

    Try: verbmotif demo
    """
    log = logging.getLogger("verbmotif")
    log.addHandler(_HANDLER)
    log.setLevel(logging.INFO)


@main.group()
def motifs() -> None:
    """Count and explore motifs."""
