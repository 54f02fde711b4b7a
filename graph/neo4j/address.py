"""What a Neo4j address says, and what answers there."""

import os
import socket
import ssl
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from verbmotif.support.errors import StoreError

PORT = 7687
HEAP, PAGE_CACHE = "2g", "1g"  # of the local server
_DATABASE_KEYS = ("database", "db")
_PROBE_SECONDS = 3


def split_database(uri: str) -> tuple[str, str | None]:
    """The server's address, and the database that the address or $NEO4J_DATABASE names. The driver reads neither."""
    address = urlsplit(uri)
    options = parse_qsl(address.query, keep_blank_values=True)
    named = [unquote(address.path.strip("/")), *(v for key, v in options if key.lower() in _DATABASE_KEYS)]
    # Neo4j ignores the case of these names.
    names = {name.lower() for name in named if name}
    if len(names) > 1:
        raise StoreError(f"{uri} names more than one database: correct --db")
    if variable := os.environ.get("NEO4J_DATABASE"):
        if names - {variable.lower()}:
            raise StoreError(
                f"--db names the database {names.pop()!r}, and NEO4J_DATABASE names {variable!r}: drop one of them"
            )
        names.add(variable.lower())
    others = urlencode([option for option in options if option[0].lower() not in _DATABASE_KEYS])
    return address._replace(path="", query=others).geturl(), min(names, default=None)


def tls_mismatch(uri: str) -> str | None:
    """Why no connection came about, if TLS is the cause. To the driver that looks like a server that is down."""
    address = urlsplit(uri)
    scheme, _, security = address.scheme.partition("+")
    host, distrust = address.hostname or "localhost", None
    try:
        with socket.create_connection((host, address.port or PORT), _PROBE_SECONDS) as connection:
            ssl.create_default_context().wrap_socket(connection, server_hostname=host).close()
    except ssl.SSLCertVerificationError as error:
        distrust = error.verify_message.rstrip(".")
    except (ssl.SSLError, ConnectionResetError):
        return f"does not accept TLS: start --db with {scheme}://" if security else None
    except (OSError, ValueError):
        return None
    if not security:
        unchecked = f", or with {scheme}+ssc:// to accept its certificate unchecked" if distrust else ""
        return f"expects TLS: start --db with {scheme}+s://{unchecked}"
    if distrust and security == "s":
        return (
            f"has a TLS certificate that is not trusted ({distrust}): "
            f"name its authority in SSL_CERT_FILE, or accept it unchecked with {scheme}+ssc://"
        )
    return None
