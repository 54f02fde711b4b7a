"""Fetch files over HTTP from below one address, whose user name and password no message shows."""

import base64
import logging
import re
import urllib.request
from functools import cache
from urllib.parse import unquote_to_bytes, urljoin, urlsplit

import urllib3
from urllib3 import exceptions

from verbmotif.support.errors import VerbmotifError

_MAX_FILE = 1 << 26
_MAX_REDIRECTS = 10
_CONNECTIONS = 4
_TIMEOUT = 30
_LONGEST_WAIT = 120
# Only a login may hold an @, so no part of a password can pass for a host or a path.
_ADDRESS = re.compile(r"(https?://)(?:([^/?#]*)@)?((?:[\w.-]+|\[[\w:.]+\])(?::[0-9]{1,5})?(?:/[^\s@?#]*)?)")

log = logging.getLogger("verbmotif")


class NotFoundError(VerbmotifError):
    pass


class _Retry(urllib3.Retry):
    def sleep_for_retry(self, response: urllib3.BaseHTTPResponse) -> bool:
        """A long wait in silence would look like a hang."""
        if seconds := self.get_retry_after(response):
            if seconds > _LONGEST_WAIT:
                raise exceptions.ResponseError(
                    f"the server asks for a pause of {seconds / 60:.0f} minutes or more"
                )
            log.info("the server asks for a pause: waiting %.0f s", seconds)
        return super().sleep_for_retry(response)


_RETRY = _Retry(
    total=4,
    other=0,
    backoff_factor=0.25,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    raise_on_status=False,
)


class Mirror:
    def __init__(self, url: str) -> None:
        if not (match := _ADDRESS.fullmatch(url)):
            raise VerbmotifError(
                "url must look like https://[user:password@]host/path: "
                "write any other @, ?, # or space, and a / in a password, as %40, %3F, %23, %20 and %2F"
            )
        scheme, login, place = match.groups()
        self.url = scheme + place.rstrip("/")
        self._login = _basic("Authorization", login)

    def fetch(self, name: str) -> bytes:
        address = f"{self.url}/{name}"
        try:
            response, content = _follow(address, self._login)
        except (exceptions.HTTPError, ValueError) as error:
            reason = _reason(error)
        else:
            if response.status == 200:
                return content
            if response.status == 404:
                raise NotFoundError(f"cannot fetch {address}: there is no such file")
            if response.status == 401:
                fix = "give the right login, as in --url https://user:password@host/path"
                raise VerbmotifError(f"cannot fetch {address}: access is denied; {fix}")
            reason = f"HTTP {response.status} {response.reason}"
        raise VerbmotifError(f"cannot fetch {address}: {reason}; run the command again to continue")


def _follow(address: str, login: dict[str, str]) -> tuple[urllib3.BaseHTTPResponse, bytes]:
    for _ in range(_MAX_REDIRECTS):
        response, content = _get(address, login)
        if not (location := response.get_redirect_location()):
            return response, content
        # It may lead to another host, which may need another proxy and must not get the password.
        address, login = urljoin(address, location), {}
    raise exceptions.ResponseError("too many redirects")


def _get(address: str, login: dict[str, str]) -> tuple[urllib3.BaseHTTPResponse, bytes]:
    parts = urlsplit(address)
    pool = _pool(
        None if urllib.request.proxy_bypass(parts.netloc) else urllib.request.getproxies().get(parts.scheme)
    )
    headers = urllib3.make_headers(accept_encoding="gzip") | login
    retry: urllib3.Retry = _RETRY
    while True:
        response = pool.request(
            "GET",
            address,
            headers=headers,
            retries=retry,
            timeout=_TIMEOUT,
            redirect=False,
            preload_content=False,
        )
        # Read here, to bound its size. So urllib3 must be told if it breaks off.
        try:
            content = response.read(_MAX_FILE)
        except (exceptions.ProtocolError, exceptions.ReadTimeoutError):
            retry = retry.increment("GET", address, error=exceptions.ProtocolError("the answer is cut short"))
            retry.sleep()
            continue
        if len(content) == _MAX_FILE:
            response.close()
            raise exceptions.ResponseError("the answer is far too long")
        return response, content


@cache
def _pool(proxy: str | None) -> urllib3.PoolManager:
    """Connections that stay open from file to file."""
    if not proxy:
        return urllib3.PoolManager(maxsize=_CONNECTIONS)
    scheme, _, rest = proxy.rpartition("://")
    login, _, place = rest.rpartition("@")
    headers = _basic("Proxy-Authorization", login)
    return urllib3.ProxyManager(f"{scheme or 'http'}://{place}", proxy_headers=headers, maxsize=_CONNECTIONS)


def _basic(header: str, login: str | None) -> dict[str, str]:
    if not login:
        return {}
    credentials = unquote_to_bytes(login if ":" in login else f"{login}:")
    return {header: f"Basic {base64.b64encode(credentials).decode()}"}


def _reason(error: BaseException) -> str:
    """The first cause, without the layers that urllib3 wraps it in."""
    if isinstance(error, exceptions.ProxyError):
        return f"the proxy failed: {_reason(error.original_error)}"
    return _reason(error.__cause__) if error.__cause__ else str(error)
