"""Reads settings from the environment. A bad value gets an error that names its variable."""

import ipaddress
import math
import os
import re
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url

from kb import home
from kb.errors import Problem


def positive(name: str, default: float, *, whole: bool = False) -> float:
    text = os.environ.get(name) or str(default)
    try:
        value = int(text) if whole else float(text)
    except ValueError:
        value = 0
    if not 0 < value < math.inf:
        raise Problem(f"{name} must be a {'whole ' if whole else ''}number above zero, not {text!r}.")
    return value


def _url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult:
    # The message leaves the value out: it may hold a password.
    problem = Problem(f"{name} must be a URL like {example}.")
    try:
        url = urlsplit(os.environ[name])
        if url.scheme not in schemes or url.port == 0 or not (url.netloc or url.path):
            raise problem
    except ValueError:
        raise problem from None
    return url


def database(folder: Path) -> dict[str, Any]:
    found: dict[str, Any]
    if os.environ.get("DATABASE_URL"):
        example = "postgresql://user:password@host/database"
        _url("DATABASE_URL", ("postgresql", "postgres"), example)
        found = dict(dj_database_url.parse(os.environ["DATABASE_URL"]))
        if not found["NAME"]:
            raise Problem(f"DATABASE_URL must name a database, like {example}.")
    else:
        found = {
            "ENGINE": "django.db.backends.postgresql",
            "HOST": str(home.short_path(folder) / "postgres"),
            "PORT": 5432,
            "NAME": "kb",
            "USER": "kb",
            "PASSWORD": home.stored_secret(folder, home.POSTGRES_PASSWORD),
        }
    found.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    return found | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def broker(folder: Path) -> str:
    if not os.environ.get("REDIS_URL"):
        return f"redis+socket://{home.short_path(folder)}/run/valkey.sock"
    url = _url("REDIS_URL", ("redis", "rediss", "unix"), "redis://host:6379/0")
    if url.scheme == "unix":
        # Celery has its own spelling of what redis-py calls unix://path?db=1.
        return f"redis+socket://{url.netloc}{url.path}?{url.query.replace('db=', 'virtual_host=')}".rstrip("?")
    if url.scheme == "rediss" and "ssl_cert_reqs" not in url.query:
        # Celery checks no certificate unless it is told to.
        return url._replace(query=f"{url.query}&ssl_cert_reqs=required".lstrip("&")).geturl()
    return os.environ["REDIS_URL"]


def public_url() -> str:
    if not os.environ.get("KB_PUBLIC_URL"):
        return ""
    url = _url("KB_PUBLIC_URL", ("http", "https"), "https://answers.example.com")
    if not url.hostname or url.path.strip("/") or url.query or url.username:
        raise Problem("KB_PUBLIC_URL must be a scheme and a host with no path, like https://answers.example.com.")
    # As a browser writes it in the Origin header.
    return f"{url.scheme}://{url.netloc.lower().removesuffix(':443' if url.scheme == 'https' else ':80')}"


def trusted_proxy() -> str:
    text = os.environ.get("KB_TRUSTED_PROXY", "")
    try:
        return text if text in ("", "*") else str(ipaddress.ip_address(text))
    except ValueError:
        raise Problem(f"KB_TRUSTED_PROXY must be one IP address, or *, not {text!r}.") from None


def chat_url() -> str:
    if not os.environ.get("OPENAI_BASE_URL"):
        return "https://api.openai.com/v1"
    return _url("OPENAI_BASE_URL", ("http", "https"), "http://localhost:8080/v1").geturl()


def chat_key() -> str:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Problem("OPENAI_API_KEY holds a character that no key has. Copy it again.")
    return key


def chat_ceiling() -> int:
    levels = ("public", "internal", "confidential", "restricted")
    if (name := os.environ.get("KB_CHAT_SENSITIVITY") or "internal") not in levels:
        raise Problem(f"KB_CHAT_SENSITIVITY must be one of {', '.join(levels)}, not {name!r}.")
    return levels.index(name)


def chat_retries() -> int:
    if not re.fullmatch("[0-9]", text := os.environ.get("KB_CHAT_RETRIES") or "2"):
        raise Problem(f"KB_CHAT_RETRIES must be a whole number from 0 to 9, not {text!r}.")
    return int(text)


def chat_prices(name: str) -> tuple[Decimal, Decimal] | None:
    if not (text := os.environ.get(name)):
        return None
    if not (found := re.fullmatch(r" *(\d{1,6}(?:\.\d+)?) *, *(\d{1,6}(?:\.\d+)?) *", text)):
        raise Problem(f"{name} must be the prices of a million tokens in and out, like 0.40,1.60, not {text!r}.")
    return Decimal(found[1]), Decimal(found[2])


def limit(name: str, default: int) -> int | None:
    return None if os.environ.get(name) == "none" else int(positive(name, default, whole=True))


def chat_money(name: str) -> Decimal | None:
    if os.environ.get(name, "") in ("", "none"):
        return None
    if not os.environ.get("KB_CHAT_PRICES"):
        raise Problem(f"{name} needs KB_CHAT_PRICES, or every call would count as free.")
    return Decimal(str(positive(name, 1)))


def connector_folders() -> list[Path]:
    names = os.environ.get("KB_CONNECTOR_FOLDERS", "").split(os.pathsep)
    folders = [Path(name.strip()) for name in names if name.strip()]
    if not all(folder.is_absolute() for folder in folders):
        raise Problem(f"KB_CONNECTOR_FOLDERS must be full paths, separated by {os.pathsep!r}.")
    return folders


def mail() -> dict[str, Any]:
    if not os.environ.get("KB_SMTP_URL"):
        return {}
    url = _url("KB_SMTP_URL", ("smtp", "smtps", "smtp+plain"), "smtp://user:password@mail.example.com:587")
    if not url.hostname or "@" not in os.environ.get("KB_MAIL_FROM", ""):
        raise Problem("To send mail, KB_SMTP_URL must name a host, and KB_MAIL_FROM must be an address.")
    return {
        "host": url.hostname,
        "port": url.port or {"smtp": 587, "smtps": 465, "smtp+plain": 25}[url.scheme],
        "username": unquote(url.username or ""),
        "password": unquote(url.password or ""),
        "use_tls": url.scheme == "smtp",
        "use_ssl": url.scheme == "smtps",
        "timeout": 20,
    }


def metrics_token() -> str:
    if (token := os.environ.get("KB_METRICS_TOKEN", "").strip()) and not re.fullmatch("[!-~]{16,}", token):
        raise Problem("KB_METRICS_TOKEN must have at least 16 ASCII characters, and no spaces.")
    return token
