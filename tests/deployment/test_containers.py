"""What can be checked of the Dockerfile and the compose file without Docker."""

import json
import re
from importlib.resources import files
from pathlib import Path

import jsonschema
import yaml

from kb.cli import kb
from kb.jobs.queues import QUEUES

ROOT = Path(__file__).parents[2]
DOCKERFILE, TEXT = ((ROOT / name).read_text() for name in ("Dockerfile", "compose.yaml"))
COMPOSE = yaml.safe_load(TEXT)
OURS = [service for service in COMPOSE["services"].values() if "build" in service]


def parsed(words):
    return words[0], kb.get_command(None, words[0]).make_context(words[0], words[1:]).params


def test_the_compose_file_fits_the_compose_schema():
    schema = files("check_jsonschema") / "builtin_schemas" / "vendor" / "compose-spec.json"
    jsonschema.validate(COMPOSE, json.loads(schema.read_text()))


def test_commands_and_settings_exist_and_every_queue_has_a_worker():
    default = json.loads(re.search(r"^CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    commands = [parsed(words) for words in (default, *(service["command"] for service in OURS))]
    assert {name for name, _ in commands} == {"shell", "web", "worker", "scheduler"}
    assert {queue for _, options in commands for queue in options.get("queues", ())} == set(QUEUES)

    documented = re.findall(r"^\| `([A-Z0-9_]+)`", (ROOT / "docs" / "running.md").read_text(), re.MULTILINE)
    used = {name for service in OURS for name in service["environment"]} | set(re.findall(r"KB_\w+", DOCKERFILE))
    assert used <= set(documented)


def test_no_secret_has_a_default_and_nothing_runs_as_root_or_listens_beyond_this_machine():
    needed = set(re.findall(r"\$\{(\w+):\?", TEXT))
    assert set(re.findall(r"\$\{(\w+)(?::-|\})", TEXT)) == {"KB_PUBLIC_URL"}
    assert [name for name in needed if name not in (ROOT / "docs" / "deployment.md").read_text()] == []
    assert ".env" in (ROOT / ".gitignore").read_text().split()

    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["10001"]
    for service in COMPOSE["services"].values():
        assert "build" in service or service["user"] not in ("root", "0")
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))


def test_the_image_copies_what_is_there_and_not_ignored():
    copied = {name for line in re.findall(r"^COPY (.*)", DOCKERFILE, re.MULTILINE) for name in line.split()[:-1]}
    assert copied == set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert all((ROOT / name).exists() for name in copied)
    assert re.search(r"torch==\S+", DOCKERFILE)[0] in (ROOT / "requirements.txt").read_text().split()
