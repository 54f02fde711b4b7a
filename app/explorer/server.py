"""What listens: it turns other sites away, serves the style and script, and hands each page to a worker.

Other users of the machine can reach 127.0.0.1 too. So each start has a new token, which the browser keeps in a cookie.
"""

import logging
import re
import secrets
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

import flask
from waitress.server import create_server

from verbmotif import VerbmotifError
from verbmotif.explorer.address import Address
from verbmotif.explorer.answering import PAGES, Request, render
from verbmotif.explorer.workers import GivenUpError, StoppedError, Workers
from verbmotif.rendering import template_text

_HOST, _PORT = "127.0.0.1", 8642
# Any port, since a tunnel may have another. Any other name could be a site's own, made to point here.
_OWN_NAME = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_THREADS = 8
_TOKEN = "token"
# An engine may not notice its time limit inside one long step.
_OVERTIME = 3


@contextmanager
def listening(db: str, port: int | None) -> Iterator[tuple[str, Callable[[], None]]]:
    """The explorer's address with its token, and the function that answers there until Ctrl-C."""
    logging.getLogger("waitress").setLevel(logging.ERROR)
    with _bound(port) as listener, closing(Workers()) as workers:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        # Reading ahead is how the server learns that a browser no longer waits.
        server = create_server(
            _app(db, workers, port, token), sockets=[listener], threads=_THREADS, channel_request_lookahead=1
        )

        def interrupt(*_: object) -> None:
            # First, since the server would wait for the pages that are being worked out.
            workers.close()
            raise KeyboardInterrupt

        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, interrupt)
        yield f"http://{_HOST}:{port}/?{_TOKEN}={token}", server.run


def _bound(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_HOST, _PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _bound(0)
        raise VerbmotifError(
            f"cannot listen on port {port}: give another --port ({error.strerror})"
        ) from None


def _app(db: str, workers: Workers, port: int, token: str) -> flask.Flask:
    app = flask.Flask(__name__)
    # A cookie goes to every port of its host, so each explorer needs a name of its own.
    cookie = f"verbmotif-{port}"

    def is_token(given: str) -> bool:
        return secrets.compare_digest(given.encode(), token.encode())

    @app.before_request
    def admit() -> flask.Response | None:
        request = flask.request
        if not _OWN_NAME.fullmatch(request.headers.get("Host", "")):
            return _refusal("The explorer answers only as 127.0.0.1 or localhost.")
        if is_token(request.args.get(_TOKEN, "")):
            return None
        if not is_token(request.cookies.get(cookie, "")):
            return _refusal("Open the address that `verbmotif serve` has printed, with its token.")
        return _refuse_strangers()

    for name in PAGES:
        app.add_url_rule(f"/{name}", name, partial(_page, db, workers, name, csv=False))
        app.add_url_rule(f"/{name}.csv", f"{name}_csv", partial(_page, db, workers, name, csv=True))
    app.add_url_rule("/", "home", partial(_page, db, workers, "search", csv=False))

    @app.get("/static/page.css")
    def style() -> flask.Response:
        return flask.Response(template_text("page.css"), mimetype="text/css")

    @app.errorhandler(404)
    def missing(_: Exception) -> tuple[str, int]:
        return render("notice", heading="There is no such page", target="/", action="Go to the search"), 404

    @app.after_request
    def guarded(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        if is_token(flask.request.args.get(_TOKEN, "")):
            response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response

    return app


def _refusal(cause: str) -> flask.Response:
    return flask.Response(f"{cause}\n", 403, mimetype="text/plain")


def _refuse_strangers() -> flask.Response | None:
    """Another site must not even start a query. An address that the user pastes comes from no site."""
    headers = flask.request.headers
    own = f"http://{headers['Host']}"
    if (
        headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        and "Sec-Purpose" not in headers  # a guess at what the user will open, which a site can prompt
        and headers.get("Origin", own) == own
        and headers.get("Referer", f"{own}/").startswith(f"{own}/")
    ):
        return None
    page = render(
        "notice",
        heading="This link came from another site",
        target=flask.request.url,
        action="Open it all the same",
    )
    return flask.Response(page, 403)


def _page(db: str, workers: Workers, name: str, csv: bool) -> flask.Response:
    address = Address(name, [field for field in flask.request.args.items(multi=True) if field[0] != _TOKEN])
    request, abandoned = Request(db, address, csv), flask.request.environ["waitress.client_disconnected"]
    try:
        try:
            reply = workers.answer(
                request, abandoned, address.time_limit + _OVERTIME if name == "cypher" else None
            )
        except GivenUpError as error:
            reply = workers.answer(request._replace(failure=str(error)), abandoned)
    except (StoppedError, GivenUpError) as error:
        return flask.Response(f"{error}\n", 503, mimetype="text/plain")
    response = flask.Response(reply.body, reply.status, mimetype=reply.mimetype)
    if reply.mimetype == "text/csv":
        response.headers.set("Content-Disposition", "attachment", filename=f"verbmotif-{name}.csv")
    return response
