"""The groups of commands, and how an error reaches the user."""

import io
import logging
import signal
import sys
from pathlib import Path
from typing import Any

import click

from verbmotif.cli.options import OUTPUT
from verbmotif.support.errors import VerbmotifError, explained
from verbmotif.support.files import check_output
from verbmotif.support.memory import collect_seldom
from verbmotif.support.outputs import WORK_FOLDER
from verbmotif.support.privacy import as_private_as
from verbmotif.support.wording import speak_to


class _Guarded(click.Command):
    """A command whose output file is checked against all the other files that it is given."""

    def invoke(self, ctx: click.Context) -> Any:
        given = {parameter: ctx.params.get(parameter.name or "") for parameter in self.params}
        read = [
            value for p, value in given.items() if isinstance(p.type, click.Path) and p.type is not OUTPUT
        ]
        paths = [
            Path(path) for value in read if value for path in (value if isinstance(value, tuple) else [value])
        ]
        # A folder stands for the tables in it.
        paths += [
            table
            for path in paths
            for table in (*path.glob("motifs?*.parquet"), *path.glob("threads?.parquet"))
        ]
        for parameter, out in given.items():
            if out and parameter.type is OUTPUT:
                check_output(out, paths)
        outputs = [out for parameter, out in given.items() if out and parameter.type is OUTPUT]
        # A batch folder keeps its text in its work folder.
        stores = [
            Path(db, WORK_FOLDER) if Path(db).is_dir() else Path(db) for db in [ctx.params.get("db")] if db
        ]
        with as_private_as([*paths, *stores], *outputs):
            return super().invoke(ctx)


class _Main(click.Group):
    command_class, group_class = _Guarded, type

    def invoke(self, ctx: click.Context) -> Any:
        reader = speak_to("shell")
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("\nInterrupted: run the command again to finish it.", err=True)
            raise click.exceptions.Exit(128 + signal.SIGINT) from None
        except MemoryError:
            raise click.ClickException(
                "out of memory: use fewer --workers, or less input at a time"
            ) from None
        except BrokenPipeError:
            raise  # click ends quietly when `head` has seen enough
        except VerbmotifError as error:
            raise click.ClickException(printable(str(error), keep="\n")) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(explained(f"{where}{error.strerror or error}"))) from None
        finally:
            speak_to(reader)


class _Stderr(logging.Handler):
    """Says each thing once, however often a command opens the same corpus."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            prefix = "warning: " if record.levelno >= logging.WARNING else ""
            click.echo(prefix + printable(message), err=True)


def printable(text: str, keep: str = "") -> str:
    """Text from a corpus with its control characters spelled out, so that it cannot steer the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else c.encode("unicode_escape").decode() for c in text)


@click.group(cls=_Main, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="verbmotif")
@click.pass_context
def main(context: click.Context) -> None:
    """Load corpora into a graph of verbs, count their motifs, and learn coreference from them.

    Try: verbmotif demo
    """
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding.lower() != "utf-8":
        sys.stdout.reconfigure(errors="backslashreplace")
    log, handler = logging.getLogger("verbmotif"), _Stderr()
    log.addHandler(handler)
    context.call_on_close(lambda: log.removeHandler(handler))
    log.setLevel(logging.INFO)
    # The driver logs each lost connection, and we report the outcome.
    logging.getLogger("neo4j").setLevel(logging.CRITICAL)
    collect_seldom()


@main.group()
def motifs() -> None:
    """Count and explore motifs."""
