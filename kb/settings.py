"""Django settings, read from the environment. Importing them starts nothing."""

import hashlib
import math
import os
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext

from kb import environment, home
from kb.bucket_settings import read_bucket
from kb.errors import Problem
from kb.log_settings import logging_for, read_log_format
from kb.oidc_settings import read_oidc, read_passwords

django_stubs_ext.monkeypatch()

# These libraries would report to their makers. They read this as they load, and child processes inherit it.
os.environ |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}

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
KB_VECTOR_MEMORY_MB = environment.positive("KB_VECTOR_MEMORY_MB", 200)

# Without a chat model the provider's variables are not read, so a key that is there for another program does nothing.
KB_CHAT_MODEL = os.environ.get("KB_CHAT_MODEL", "").strip()
KB_CHAT_TIMEOUT = environment.positive("KB_CHAT_TIMEOUT", 120)
KB_CHAT_FALLBACK_MODEL = os.environ.get("KB_CHAT_FALLBACK_MODEL", "").strip()
KB_CHAT_RETRIES = environment.chat_retries()
KB_CHAT_SENSITIVITY = environment.chat_ceiling()
KB_CHAT_REPLY_TOKENS = int(environment.positive("KB_CHAT_REPLY_TOKENS", 4096, whole=True))
KB_CHAT_PRICES = environment.chat_prices("KB_CHAT_PRICES")
KB_CHAT_FALLBACK_PRICES = environment.chat_prices("KB_CHAT_FALLBACK_PRICES")
KB_CHAT_QUESTION_SECONDS = environment.positive("KB_CHAT_QUESTION_SECONDS", 60)
KB_CHAT_QUESTION_TOKENS = environment.limit("KB_CHAT_QUESTION_TOKENS", 40_000)
KB_CHAT_QUESTION_COST = environment.chat_money("KB_CHAT_QUESTION_COST")
KB_CHAT_DAY_TOKENS = environment.limit("KB_CHAT_DAY_TOKENS", 5_000_000)
KB_CHAT_DAY_COST = environment.chat_money("KB_CHAT_DAY_COST")
OPENAI_BASE_URL = environment.chat_url() if KB_CHAT_MODEL else ""
OPENAI_API_KEY = environment.chat_key() if KB_CHAT_MODEL else ""

# The only folder in which the console may name a SQLite file. Packs copy theirs into it.
KB_SQLITE_FOLDER = Path(os.environ.get("KB_SQLITE_FOLDER") or KB_HOME / "sources").expanduser().resolve()
KB_SQL_TIMEOUT = environment.positive("KB_SQL_TIMEOUT", 10)
KB_SQL_ROWS = int(environment.positive("KB_SQL_ROWS", 1000, whole=True))

# A connector may read only inside these.
KB_CONNECTOR_FOLDERS = environment.connector_folders()

# The options of Django's SMTP backend. With none, no mail is sent.
SMTP = environment.mail()
DEFAULT_FROM_EMAIL = os.environ.get("KB_MAIL_FROM", "")

KB_THREADS = int(environment.positive("KB_THREADS", 16, whole=True))
KB_QUESTIONS_A_MINUTE = environment.limit("KB_QUESTIONS_A_MINUTE", 20)
KB_QUESTIONS_AT_ONCE = int(environment.positive("KB_QUESTIONS_AT_ONCE", max(1, KB_THREADS // 2), whole=True))
KB_QUESTION_WAIT_SECONDS = environment.positive("KB_QUESTION_WAIT_SECONDS", 10)
KB_METRICS_TOKEN = environment.metrics_token()
KB_LOG_FORMAT = read_log_format()
KB_PUBLIC_URL = environment.public_url()
KB_TRUSTED_PROXY = environment.trusted_proxy()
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
DATABASES = {"default": environment.database(KB_HOME)}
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
KB_LOCKOUT_FAILURES = int(environment.positive("KB_LOCKOUT_FAILURES", 5, whole=True))
KB_LOCKOUT_MINUTES = min(environment.positive("KB_LOCKOUT_MINUTES", 15), 24 * 60)
SESSION_COOKIE_AGE = math.ceil(3600 * min(environment.positive("KB_SESSION_HOURS", 12), 24 * 365))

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
_hsts_days = environment.limit("KB_HSTS_DAYS", 180) or 0
SECURE_HSTS_SECONDS = _hsts_days * 86_400 if SECURE_SSL_REDIRECT else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Browsers share cookies between the ports of a host, so each installation names its own.
_installation = KB_PUBLIC_URL or repr([DATABASES["default"][part] for part in ("HOST", "PORT", "NAME")])
_suffix = hashlib.sha256(_installation.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"kb-session-{_suffix}"
CSRF_COOKIE_NAME = f"kb-csrf-{_suffix}"
BROWSER_COOKIE_NAME = f"kb-browser-{_suffix}"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

CELERY_BROKER_URL = environment.broker(KB_HOME)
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

LOGGING = logging_for(KB_LOG_FORMAT)
