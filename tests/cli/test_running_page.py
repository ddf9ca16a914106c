import re

import click
import pytest

from kb.cli import COMMANDS, kb


@pytest.fixture
def page(pytestconfig):
    return (pytestconfig.rootpath / "docs" / "running.md").read_text()


def commands(group, words):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{words} {name}")
        else:
            yield f"{words} {name}", command


def test_lists_every_setting_and_no_other(page, pytestconfig):
    source = "".join(path.read_text() for path in (pytestconfig.rootpath / "kb").rglob("*.py"))

    assert set(re.findall(r"^\| `(KB_[A-Z0-9_]+)`", page, re.MULTILINE)) == set(re.findall(r"\bKB_[A-Z0-9_]+", source))


def test_lists_every_command_with_its_options(page):
    found = dict(commands(kb, "kb"))
    assert {words.split()[1] for words in found} == set(COMMANDS)

    for words, command in found.items():
        rows = "".join(re.findall(rf"^\| `{words}\b.*", page, re.MULTILINE))
        options = [each.opts[-1] for each in command.params if isinstance(each, click.Option) and not each.hidden]
        assert rows, words
        assert [option for option in options if option not in rows] == [], words
