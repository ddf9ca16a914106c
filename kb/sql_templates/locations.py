"""Where a source points. A location is reviewed and shown, so it never holds a user or a password."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from django.conf import settings

from kb.errors import Busy
from kb.sql_templates import shared_copies

SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
PORTS = {"postgresql": 5432, "mysql": 3306}
SCHEMES = {"postgresql": "postgresql", "postgres": "postgresql", "mysql": "mysql"}


@dataclass(frozen=True)
class Server:
    host: str  # a name, an address, or a socket: its folder for PostgreSQL, its file for MySQL
    port: int
    database: str
    sslmode: str = ""
    scheme: str = "postgresql"  # the engine's name

    @property
    def location(self) -> str:
        """One spelling for each place, since credentials are kept by it."""
        host = f"[{self.host}]" if ":" in self.host and self.host[0] != "/" else quote(self.host, safe="")
        options = f"?{urlencode({'sslmode': self.sslmode})}" if self.sslmode else ""
        return f"{self.scheme}://{host}:{self.port}/{quote(self.database, safe='')}{options}"


@dataclass(frozen=True, repr=False)
class Account:
    user: str
    password: str


def split_url(url: str) -> tuple[Server, Account]:
    """Raises ValueError. No message repeats any of the URL, which may hold a password."""
    scheme = SCHEMES.get(url.partition(":")[0].lower(), "postgresql")
    example = f"{scheme}://host:{PORTS[scheme]}/database"
    unclear = ValueError(f"Write one host and a database, like {example}. Percent-encode marks such as @, / and #.")
    try:
        parts = urlsplit(url)
        options = dict(parse_qsl(parts.query, strict_parsing=True))
        port = int(options.pop("port", PORTS[scheme] if parts.port is None else parts.port))
    except ValueError:
        raise unclear from None
    host = options.pop("host", "") or unquote(parts.hostname or "")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    account = Account(options.pop("user", user), options.pop("password", password))
    server = Server(host, port, unquote(parts.path[1:]), options.pop("sslmode", ""), scheme)
    if parts.scheme not in SCHEMES or parts.fragment or not 0 < port < 65536:
        raise unclear
    if not re.fullmatch(r"[\w.:-]+|/[^,\0]+", host) or not re.fullmatch(r"[^@=\0]+", server.database):
        raise unclear
    if "\0" in account.user + account.password:
        raise unclear
    if options or server.sslmode not in ("", *SSL_MODES):
        raise ValueError(f"The only options are host, port and sslmode, which is one of {', '.join(SSL_MODES)}.")
    return server, account


def server_at(location: str) -> Server:
    server, account = split_url(location)
    if account.user or account.password:
        raise ValueError("Leave the user and the password out of the location: they are kept apart, encrypted.")
    return server


def check_sqlite_location(location: str) -> str:
    path = PurePosixPath(location)
    if path.is_absolute() or ".." in path.parts or not path.parts or "\0" in location:
        raise ValueError("Name a file inside the folder for SQLite sources, by its path from that folder.")
    return str(path)


def sqlite_file(location: str) -> Path | None:
    """The file, provided that it is inside the folder for SQLite sources once every link is followed."""
    folder = Path(settings.KB_SQLITE_FOLDER)
    if path := file_within(folder, location):
        return path
    # The bucket has logged its failure, and the source counts as down.
    with suppress(Busy, FileNotFoundError):
        shared_copies.fetch(location)
    return file_within(folder, location)


def file_within(folder: Path, relative: str) -> Path | None:
    try:
        path = (folder / relative).resolve()
        return path if path.is_relative_to(folder.resolve()) and path.is_file() else None
    except (OSError, RuntimeError, ValueError):
        return None
