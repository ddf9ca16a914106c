import os
import subprocess
import sys

import pytest

from tests.cli.installation import refusal


def test_help_imports_neither_django_nor_a_model(installation):
    result = installation.run("--help", PYTHONPROFILEIMPORTTIME="1")

    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "down" in result.stdout
    assert "click" in imported
    assert not imported & {"django", "celery", "numpy", "torch", "rattler"}


def test_manage_py_takes_the_same_words(installation, pytestconfig):
    command = [sys.executable, pytestconfig.rootpath / "manage.py", "--help"]

    assert subprocess.check_output(command, text=True) == installation.run("--help").stdout


@pytest.mark.parametrize(("word", "status"), [("pakc", 2), ("down", 0), ("check", 0)])
def test_commands_that_need_no_database_create_nothing(installation, word, status):
    result = installation.run(word)

    assert result.returncode == status, result.stderr
    assert not installation.home.exists()


def test_nothing_can_be_signed_before_there_is_a_key(installation):
    code = "from kb.cli.startup import start; start(database=False); from django.core import signing; signing.dumps(1)"

    result = subprocess.run([sys.executable, "-c", code], capture_output=True, **installation.popen_options({}))

    assert "SECRET_KEY setting must not be empty" in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("KB_SQL_TIMEOUT", "soon"),
        ("KB_SQL_TIMEOUT", "nan"),
        ("KB_SQL_ROWS", "1.5"),
        ("KB_THREADS", "0"),
        ("KB_SECRET_KEY", "hunter2"),
        ("KB_PUBLIC_URL", "answers.example.com"),
        ("KB_PUBLIC_URL", "https://example.com/answers"),
        ("KB_TRUSTED_PROXY", "my proxy"),
        ("DATABASE_URL", "mysql://kb:hunter2@localhost/kb"),
        ("DATABASE_URL", "postgresql://kb:hunter2@localhost:port/kb"),
        ("DATABASE_URL", "postgresql://kb:hunter2@localhost"),
        ("REDIS_URL", "localhost:6379"),
    ],
)
def test_a_bad_setting_is_named_and_its_secret_is_not(installation, name, value):
    line = refusal(installation.run("check", **{name: value}))

    assert name in line
    assert "hunter2" not in line


def test_a_data_folder_that_is_a_file(installation):
    installation.home.touch()

    assert "Set KB_HOME" in refusal(installation.run("shell"))


def test_an_unreachable_database(installation, tmp_path):
    result = installation.run("shell", DATABASE_URL=f"postgresql:///kb?host={tmp_path}")

    assert "Check DATABASE_URL" in refusal(result)


def test_a_reader_that_leaves_early_causes_no_traceback(installation):
    read, write = os.pipe()
    os.close(read)

    result = subprocess.run(
        [installation.command, "check"], stdout=write, stderr=subprocess.PIPE, **installation.popen_options({})
    )

    os.close(write)
    assert (result.returncode, result.stderr) == (1, "")
