"""Django settings, read from the environment. Importing them starts nothing."""

import hashlib
import ipaddress
import logging
import math
import os
import re
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
import django_stubs_ext

from kb import home
from kb.bucket_settings import read_bucket
from kb.errors import Problem
from kb.oidc_settings import read_oidc, read_passwords

django_stubs_ext.monkeypatch()

# These libraries would report to their makers. They read this as they load, and child processes inherit it.
os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}


def _positive(name: str, default: float, *, whole: bool = False) -> float:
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


def _database() -> dict[str, Any]:
    database: dict[str, Any]
    if os.environ.get("DATABASE_URL"):
        example = "postgresql://user:password@host/database"
        _url("DATABASE_URL", ("postgresql", "postgres"), example)
        database = dict(dj_database_url.parse(os.environ["DATABASE_URL"]))
        if not database["NAME"]:
            raise Problem(f"DATABASE_URL must name a database, like {example}.")
    else:
        database = {
            "ENGINE": "django.db.backends.postgresql",
            "HOST": str(home.short_path(KB_HOME) / "postgres"),
            "PORT": 5432,
            "NAME": "kb",
            "USER": "kb",
            "PASSWORD": home.stored_secret(KB_HOME, home.POSTGRES_PASSWORD),
        }
    database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    return database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def _broker() -> str:
    if not os.environ.get("REDIS_URL"):
        return f"redis+socket://{home.short_path(KB_HOME)}/run/valkey.sock"
    url = _url("REDIS_URL", ("redis", "rediss", "unix"), "redis://host:6379/0")
    if url.scheme == "unix":
        # Celery has its own spelling of what redis-py calls unix://path?db=1.
        return f"redis+socket://{url.netloc}{url.path}?{url.query.replace('db=', 'virtual_host=')}".rstrip("?")
    if url.scheme == "rediss" and "ssl_cert_reqs" not in url.query:
        # Celery checks no certificate unless it is told to.
        return url._replace(query=f"{url.query}&ssl_cert_reqs=required".lstrip("&")).geturl()
    return os.environ["REDIS_URL"]


def _public_url() -> str:
    if not os.environ.get("KB_PUBLIC_URL"):
        return ""
    url = _url("KB_PUBLIC_URL", ("http", "https"), "https://answers.example.com")
    if not url.hostname or url.path.strip("/") or url.query or url.username:
        raise Problem("KB_PUBLIC_URL must be a scheme and a host with no path, like https://answers.example.com.")
    # As a browser writes it in the Origin header.
    return f"{url.scheme}://{url.netloc.lower().removesuffix(':443' if url.scheme == 'https' else ':80')}"


def _trusted_proxy() -> str:
    text = os.environ.get("KB_TRUSTED_PROXY", "")
    try:
        return text if text in ("", "*") else str(ipaddress.ip_address(text))
    except ValueError:
        raise Problem(f"KB_TRUSTED_PROXY must be one IP address, or *, not {text!r}.") from None


def _chat_url() -> str:
    if not os.environ.get("OPENAI_BASE_URL"):
        return "https://api.openai.com/v1"
    return _url("OPENAI_BASE_URL", ("http", "https"), "http://localhost:8080/v1").geturl()


def _chat_key() -> str:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Problem("OPENAI_API_KEY holds a character that no key has. Copy it again.")
    return key


def _chat_ceiling() -> int:
    levels = ("public", "internal", "confidential", "restricted")
    if (name := os.environ.get("KB_CHAT_SENSITIVITY") or "internal") not in levels:
        raise Problem(f"KB_CHAT_SENSITIVITY must be one of {', '.join(levels)}, not {name!r}.")
    return levels.index(name)


def _chat_retries() -> int:
    if not re.fullmatch("[0-9]", text := os.environ.get("KB_CHAT_RETRIES") or "2"):
        raise Problem(f"KB_CHAT_RETRIES must be a whole number from 0 to 9, not {text!r}.")
    return int(text)


def _chat_prices(name: str) -> tuple[Decimal, Decimal] | None:
    if not (text := os.environ.get(name)):
        return None
    if not (found := re.fullmatch(r" *(\d{1,6}(?:\.\d+)?) *, *(\d{1,6}(?:\.\d+)?) *", text)):
        raise Problem(f"{name} must be the prices of a million tokens in and out, like 0.40,1.60, not {text!r}.")
    return Decimal(found[1]), Decimal(found[2])


def _limit(name: str, default: int) -> int | None:
    return None if os.environ.get(name) == "none" else int(_positive(name, default, whole=True))


def _chat_money(name: str) -> Decimal | None:
    if os.environ.get(name, "") in ("", "none"):
        return None
    if not os.environ.get("KB_CHAT_PRICES"):
        raise Problem(f"{name} needs KB_CHAT_PRICES, or every call would count as free.")
    return Decimal(str(_positive(name, 1)))


def _connector_folders() -> list[Path]:
    names = os.environ.get("KB_CONNECTOR_FOLDERS", "").split(os.pathsep)
    folders = [Path(name.strip()) for name in names if name.strip()]
    if not all(folder.is_absolute() for folder in folders):
        raise Problem(f"KB_CONNECTOR_FOLDERS must be full paths, separated by {os.pathsep!r}.")
    return folders


def _mail() -> dict[str, Any]:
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


def _metrics_token() -> str:
    if (token := os.environ.get("KB_METRICS_TOKEN", "").strip()) and not re.fullmatch("[!-~]{16,}", token):
        raise Problem("KB_METRICS_TOKEN must have at least 16 ASCII characters, and no spaces.")
    return token


def _log_format() -> str:
    if (name := os.environ.get("KB_LOG_FORMAT") or "text") not in ("text", "json"):
        raise Problem(f"KB_LOG_FORMAT must be text or json, not {name!r}.")
    return name


def _reword(record: logging.LogRecord) -> bool:
    """Keeps what is expected from reading like a fault."""
    if record.name == "django.security.DisallowedHost":
        record.msg = record.getMessage().replace("to ALLOWED_HOSTS", "to KB_ALLOWED_HOSTS")
        record.args = record.exc_info = None
    request = getattr(record, "request", None)
    if record.name == "django.request" and getattr(record, "status_code", 0) in (429, 503) and request is not None:
        # A server that turns a question away is working as it should.
        record.levelno, record.levelname = logging.WARNING, "WARNING"
    return not (getattr(request, "path", "") == "/readyz" and getattr(record, "status_code", 0) == 503)


PACKAGE = Path(__file__).resolve().parent
KB_HOME = home.data_folder()
KB_CACHE = home.cache_folder()

# With no key yet these stay undefined, so that signing or encrypting fails rather than use a guessable one.
if _key := os.environ.get("KB_SECRET_KEY") or home.stored_secret(KB_HOME, home.SECRET_KEY):
    if len(_key) < 32:
        raise Problem("KB_SECRET_KEY must have at least 32 characters. Leave it unset to have one generated.")
    KB_SECRET_KEY = SECRET_KEY = _key

KB_EMBEDDER = os.environ.get("KB_EMBEDDER", "sentence-transformers/all-MiniLM-L6-v2")
KB_MATCHER = os.environ.get("KB_MATCHER") or "sentence-transformers/all-mpnet-base-v2"
KB_MATCHER_WEIGHTS = os.environ.get("KB_MATCHER_WEIGHTS", "")
KB_RERANKER = os.environ.get("KB_RERANKER", "cross-encoder/ms-marco-MiniLM-L6-v2")
KB_ENTAILMENT = os.environ.get("KB_ENTAILMENT", "cross-encoder/nli-deberta-v3-small")
KB_READER = os.environ.get("KB_READER", "deepset/roberta-base-squad2")
KB_VECTOR_MEMORY_MB = _positive("KB_VECTOR_MEMORY_MB", 200)

# Without a chat model the provider's variables are not read, so a key that is there for another program does nothing.
KB_CHAT_MODEL = os.environ.get("KB_CHAT_MODEL", "").strip()
KB_CHAT_TIMEOUT = _positive("KB_CHAT_TIMEOUT", 120)
KB_CHAT_FALLBACK_MODEL = os.environ.get("KB_CHAT_FALLBACK_MODEL", "").strip()
KB_CHAT_RETRIES = _chat_retries()
KB_CHAT_SENSITIVITY = _chat_ceiling()
KB_CHAT_REPLY_TOKENS = int(_positive("KB_CHAT_REPLY_TOKENS", 4096, whole=True))
KB_CHAT_PRICES = _chat_prices("KB_CHAT_PRICES")
KB_CHAT_FALLBACK_PRICES = _chat_prices("KB_CHAT_FALLBACK_PRICES")
KB_CHAT_QUESTION_SECONDS = _positive("KB_CHAT_QUESTION_SECONDS", 60)
KB_CHAT_QUESTION_TOKENS = _limit("KB_CHAT_QUESTION_TOKENS", 40_000)
KB_CHAT_QUESTION_COST = _chat_money("KB_CHAT_QUESTION_COST")
KB_CHAT_DAY_TOKENS = _limit("KB_CHAT_DAY_TOKENS", 5_000_000)
KB_CHAT_DAY_COST = _chat_money("KB_CHAT_DAY_COST")
OPENAI_BASE_URL = _chat_url() if KB_CHAT_MODEL else ""
OPENAI_API_KEY = _chat_key() if KB_CHAT_MODEL else ""

# The only folder in which the console may name a SQLite file. Packs copy theirs into it.
KB_SQLITE_FOLDER = Path(os.environ.get("KB_SQLITE_FOLDER") or KB_HOME / "sources").expanduser().resolve()
KB_SQL_TIMEOUT = _positive("KB_SQL_TIMEOUT", 10)
KB_SQL_ROWS = int(_positive("KB_SQL_ROWS", 1000, whole=True))

# A connector may read only inside these.
KB_CONNECTOR_FOLDERS = _connector_folders()

# The options of Django's SMTP backend. With none, no mail is sent.
SMTP = _mail()
DEFAULT_FROM_EMAIL = os.environ.get("KB_MAIL_FROM", "")

KB_THREADS = int(_positive("KB_THREADS", 16, whole=True))
KB_QUESTIONS_A_MINUTE = _limit("KB_QUESTIONS_A_MINUTE", 20)
KB_QUESTIONS_AT_ONCE = int(_positive("KB_QUESTIONS_AT_ONCE", max(1, KB_THREADS // 2), whole=True))
KB_QUESTION_WAIT_SECONDS = _positive("KB_QUESTION_WAIT_SECONDS", 10)
KB_METRICS_TOKEN = _metrics_token()
KB_LOG_FORMAT = _log_format()
KB_PUBLIC_URL = _public_url()
KB_TRUSTED_PROXY = _trusted_proxy()
KB_ALLOWED_HOSTS = os.environ.get("KB_ALLOWED_HOSTS", "").replace(",", " ").split()

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "rest_framework",
    "kb.audit",
    "kb.accounts",
    "kb.switches",
    "kb.jobs",
    "kb.language",
    "kb.review",
    "kb.review.desk",
    "kb.review.upkeep",
    "kb.matching",
    "kb.documents",
    "kb.sql_templates",
    "kb.sql_templates.generating",
    "kb.curated_qa",
    "kb.curated_qa.sheets",
    "kb.curated_qa.proposing",
    "kb.connectors",
    "kb.planner",
    "kb.planner.saved_plans",
    "kb.quality",
    "kb.quality.dashboard",
    "kb.quality.gaps",
    "kb.quality.impact",
    "kb.quality.recalls",
    "kb.briefs",
    "kb.records",
    "kb.chat",
    "kb.start",
]
MIDDLEWARE = [
    "kb.operations.middleware.observed",
    "kb.accounts.content_policy.content_policy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "kb.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel holds the templates in the package; a checkout keeps them beside it.
        "DIRS": [PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
DATABASES = {"default": _database()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign-in"
LOGIN_REDIRECT_URL = "/"
OIDC = read_oidc()
KB_PASSWORDS = read_passwords(OIDC)
KB_LOCKOUT_FAILURES = int(_positive("KB_LOCKOUT_FAILURES", 5, whole=True))
KB_LOCKOUT_MINUTES = min(_positive("KB_LOCKOUT_MINUTES", 15), 24 * 60)
SESSION_COOKIE_AGE = math.ceil(3600 * min(_positive("KB_SESSION_HOURS", 12), 24 * 365))

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["kb.api.tokens.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Countersign",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "POSTPROCESSING_HOOKS": [],
    # It would describe every view, and those of other protocols have schemas of their own.
    "ENABLE_DJANGO_DEPLOY_CHECK": False,
}

# The form of a source has several fields for each column.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

TIME_ZONE = "UTC"
MEDIA_ROOT = KB_HOME / "files"
if BUCKET := read_bucket():
    STORAGES = {
        "default": {"BACKEND": "kb.bucket.BucketStorage", "OPTIONS": BUCKET},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *KB_ALLOWED_HOSTS]
if KB_PUBLIC_URL:
    _host = urlsplit(KB_PUBLIC_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [KB_PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = KB_PUBLIC_URL.startswith("https:")
# Probes and scrapers reach a process directly, past the proxy.
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
# Browsers' preload lists take no host with less than a year, so the default commits nobody to them.
_hsts_days = _limit("KB_HSTS_DAYS", 180) or 0
SECURE_HSTS_SECONDS = _hsts_days * 86_400 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Browsers share cookies between the ports of a host, so each installation names its own.
_installation = KB_PUBLIC_URL or repr([DATABASES["default"][part] for part in ("HOST", "PORT", "NAME")])
_suffix = hashlib.sha256(_installation.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"kb-session-{_suffix}"
CSRF_COOKIE_NAME = f"kb-csrf-{_suffix}"
BROWSER_COOKIE_NAME = f"kb-browser-{_suffix}"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

CELERY_BROKER_URL = _broker()
# A request does not wait for a dead broker: the job is a row, and is queued again later.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5}
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"general": {}, "ingestion": {}}
CELERY_TASK_DEFAULT_QUEUE = "general"
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_BEAT_SCHEDULE = {
    "requeue-stale-jobs": {"task": "kb.requeue_stale_jobs", "schedule": 30, "options": {"expires": 30}},
}

# A program that reads the log also gets a line for each request and job. A person at a terminal is spared them.
_log_level = "INFO" if KB_LOG_FORMAT == "json" else "WARNING"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {
            "class": "kb.operations.logs.LineFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        },
        "json": {"class": "kb.operations.logs.JSONFormatter"},
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": KB_LOG_FORMAT,
            "level": _log_level,
            "filters": [_reword],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "kb.accounts": {"level": _log_level},
        "kb.operations": {"level": _log_level},
        # Django's own handlers print nothing with DEBUG off, and mail the rest.
        "django": {"handlers": [], "level": "WARNING"},
        # Below this level it logs each request with its access key.
        "botocore": {"level": "WARNING"},
        # It warns of every request that waits for a thread, as the first ones always do.
        "waitress.queue": {"level": "ERROR"},
    },
}
