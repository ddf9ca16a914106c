"""Django settings, read from the environment. Importing them starts nothing."""

import os
from pathlib import Path

import django_stubs_ext

from kb import home

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).resolve().parent
KB_HOME = home.data_folder()
KB_CACHE = home.cache_folder()
KB_SECRET_KEY = SECRET_KEY = os.environ.get("KB_SECRET_KEY", "unset")

KB_EMBEDDER = os.environ.get("KB_EMBEDDER", "sentence-transformers/all-MiniLM-L6-v2")
KB_RERANKER = os.environ.get("KB_RERANKER", "cross-encoder/ms-marco-MiniLM-L6-v2")
KB_ENTAILMENT = os.environ.get("KB_ENTAILMENT", "cross-encoder/nli-deberta-v3-small")
KB_READER = os.environ.get("KB_READER", "deepset/roberta-base-squad2")

# The only folder in which the console may name a SQLite file. Packs copy theirs into it.
KB_SQLITE_FOLDER = Path(os.environ.get("KB_SQLITE_FOLDER") or KB_HOME / "sources").expanduser().resolve()
KB_SQL_TIMEOUT = float(os.environ.get("KB_SQL_TIMEOUT", "10"))
KB_SQL_ROWS = int(os.environ.get("KB_SQL_ROWS", "1000"))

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
    "kb.jobs",
    "kb.review",
    "kb.matching",
    "kb.documents",
    "kb.sql_templates",
    "kb.curated_qa",
    "kb.planner",
    "kb.chat",
]
MIDDLEWARE = [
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
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "kb"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "accounts:sign-in"
LOGIN_REDIRECT_URL = "/"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["kb.api.tokens.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
}

TIME_ZONE = "UTC"
MEDIA_ROOT = KB_HOME / "files"
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE / "static"]
WHITENOISE_USE_FINDERS = True
