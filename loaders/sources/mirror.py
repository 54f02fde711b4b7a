"""Fetch files over HTTP from below one address, whose user name and password no message shows."""

import base64
import http.client
import re
import time
import urllib.error
import urllib.parse
import urllib.request

from verbmotif.support.errors import VerbmotifError

_MAX_FILE = 1 << 26
_TRIES = 3
_TIMEOUT = 30
# Only a login may hold an @, so no part of a password can pass for a host or a path.
_ADDRESS = re.compile(r"(https?://)(?:([^/?#]*)@)?((?:[\w.-]+|\[[\w:.]+\])(?::[0-9]{1,5})?(?:/[^\s@?#]*)?)")


class NotFoundError(VerbmotifError):
    pass


class Mirror:
    def __init__(self, url: str) -> None:
        if not (match := _ADDRESS.fullmatch(url)):
            raise VerbmotifError(
                "url must look like https://[user:password@]host/path: "
                "write any other @, ?, # or space, and a / in a password, as %40, %3F, %23, %20 and %2F"
            )
        scheme, login, place = match.groups()
        self.url = scheme + place.rstrip("/")
        self._login = login and urllib.parse.unquote_to_bytes(login if ":" in login else f"{login}:")

    def fetch(self, name: str) -> bytes:
        address = f"{self.url}/{name}"
        for attempt in range(_TRIES):
            time.sleep(attempt / 2)
            try:
                with urllib.request.urlopen(self._request(address), timeout=_TIMEOUT) as response:
                    content: bytes = response.read(_MAX_FILE)
                    if not response.length and len(content) < _MAX_FILE:
                        return content
                    reason = "the answer is cut short or far too long"
            except urllib.error.HTTPError as error:
                error.close()
                if error.code == 404:
                    raise NotFoundError(f"cannot fetch {address}: there is no such file") from None
                if error.code == 401:
                    fix = "give the right login, as in --url https://user:password@host/path"
                    raise VerbmotifError(f"cannot fetch {address}: access is denied; {fix}") from None
                reason = f"HTTP {error.code} {error.reason}"
            except (OSError, ValueError, OverflowError, http.client.HTTPException) as error:
                reason = str(getattr(error, "reason", error))
        raise VerbmotifError(f"cannot fetch {address}: {reason}; run the command again to continue")

    def _request(self, address: str) -> urllib.request.Request:
        request = urllib.request.Request(address)
        if self._login:
            # A redirect may lead to another host, which must not get the password.
            request.add_unredirected_header(
                "Authorization", f"Basic {base64.b64encode(self._login).decode()}"
            )
        return request
