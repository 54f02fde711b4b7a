"""The command that starts the explorer."""

import threading
import webbrowser
from contextlib import suppress

import click

import verbmotif
from verbmotif.cli import options
from verbmotif.cli.groups import main, printable
from verbmotif.support.files import scratch_folder


@main.command()
@options.db
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help="On 127.0.0.1; 0 is any.  [default: 8642, or any if that is taken]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def serve(db: str, port: int | None, no_browser: bool) -> None:
    """Explore a store in the browser: search, people, comparisons, motifs, documents and Cypher. It only reads.

    For a store on another machine, start it there and run `ssh -L 8642:127.0.0.1:8642 HOST` here. In a page, / goes to
    the first field, Ctrl+Enter runs a query, and Escape stops a slow page.

    Example: verbmotif serve --db verbmotif-demo/verbmotif.db
    """
    from verbmotif.explorer.server import listening

    try:
        with verbmotif.ReadOnlyGraph(db) as graph:
            if not graph.corpora():
                click.echo(f"warning: {printable(db)} has no corpus yet: is --db right?", err=True)
    except verbmotif.VerbmotifError as error:
        # A load may yet make the store, or free it.
        click.echo(f"warning: {printable(str(error))}", err=True)
    with suppress(KeyboardInterrupt), listening(db, port) as (address, run), scratch_folder() as private:
        click.echo(address)
        click.echo("The explorer runs until you press Ctrl-C.", err=True)
        if not no_browser:
            # By way of a file, since every user can read a browser's command line.
            (page := private / "open.html").write_text(
                f'<meta http-equiv="refresh" content="0;url={address}">'
            )
            # A browser in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        run()
