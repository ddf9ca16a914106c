"""A pytest plugin that gives each run a data folder of its own, with a real PostgreSQL and Valkey in it."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module

import pytest

from kb import home
from kb.cli.startup import prepare_data_folder
from kb.embedded import services
from tests.cli.installation import Installation

# Where models and programs come from is the developer's choice. Nothing else of theirs reaches a test.
INHERITED = {"KB_CACHE", "KB_CONDA_CHANNEL", "KB_EMBEDDER", "KB_MATCHER", "KB_RERANKER", "KB_ENTAILMENT", "KB_READER"}

# A process of its own, which waits for its input to close, so that it also tidies up after a run that was killed.
TIDY_UP = """
import pathlib, shutil, sys
from kb.embedded import services
sys.stdin.read()
services.stop(pathlib.Path(sys.argv[1]))
shutil.rmtree(sys.argv[1])
"""


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config):
    """Runs before pytest-django imports the settings."""
    for name in list(os.environ):
        if name in {"DATABASE_URL", "REDIS_URL"} or (name.startswith(("KB_", "OPENAI_")) and name not in INHERITED):
            del os.environ[name]
    os.environ["KB_HOME"] = tempfile.mkdtemp(prefix="kb-test-")
    # Tests ask faster than people do, and the processes that they start inherit this. The tests of the limit set one.
    os.environ["KB_QUESTIONS_A_MINUTE"] = "none"
    tidier = subprocess.Popen(
        [sys.executable, "-c", TIDY_UP, home.data_folder()],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    early_config.add_cleanup(tidier.communicate)
    prepare_data_folder()
    return (yield)


def pytest_configure():
    from django.conf import settings

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]
    # The live server starts a thread for each request, and a connection left open blocks dropping the database.
    settings.DATABASES["default"]["CONN_MAX_AGE"] = 0
    import_module("kb.celery")


def pytest_make_parametrize_id(val, argname):
    """Zip files and PDFs hold the time, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def embedded_services():
    from django.conf import settings

    services.start(settings.KB_HOME, durable=False)


@pytest.fixture
def installation(tmp_path):
    """An unused data folder, for running the real `kb` command on."""
    with Installation(tmp_path / "home") as fresh:
        yield fresh
