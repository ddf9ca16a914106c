"""The `kb` command. Its modules import Django inside their functions, so that `kb --help` is quick."""

import os
import sys
from importlib import import_module

import click

from kb.errors import Problem

# Each command is the attribute of the same name in its module.
COMMANDS = {
    "up": "kb.cli.up",
    "down": "kb.cli.down",
    "web": "kb.cli.apart",
    "worker": "kb.cli.apart",
    "scheduler": "kb.cli.apart",
    "user": "kb.cli.user",
    "pack": "kb.cli.pack",
    "qa": "kb.cli.qa",
    "ask": "kb.cli.ask",
    "search": "kb.cli.ask",
    "mcp": "kb.cli.mcp",
    "eval": "kb.cli.eval",
    "document": "kb.cli.document",
    "audit": "kb.cli.audit",
    "reindex": "kb.cli.reindex",
    "backup": "kb.cli.backup",
    "restore": "kb.cli.backup",
    "key": "kb.cli.backup",
    "offline": "kb.cli.offline",
    "switch": "kb.cli.switch",
    "doctor": "kb.cli.doctor",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from kb.cli.management import django_command

            return django_command(cmd_name)
        command: click.Command = getattr(import_module(COMMANDS[cmd_name]), cmd_name)
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="countersign")
def kb() -> None:
    """Countersign: verified answers, approved numbers and cited documents.

    KB_HOME names the data folder. Django's own commands, such as `shell`, work too.
    """


def main() -> None:
    try:
        try:
            kb(prog_name="kb")
        finally:
            # Otherwise a reader that has left is noticed only as Python exits, with a traceback.
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except Exception as error:
        message = explain(error)
        if message is None:
            raise
        sys.exit(f"Error: {message}")


def explain(error: Exception) -> str | None:
    """The message for a failure that the operator can mend. Anything else is a bug, and keeps its traceback."""
    if isinstance(error, Problem):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."

    from django.db import OperationalError

    if isinstance(error, OperationalError):
        cause = str(error).strip().partition("\n")[0]
        remedy = (
            "Check DATABASE_URL and its server." if os.environ.get("DATABASE_URL") else "Run `kb down`, then retry."
        )
        return f"The database did not answer ({cause}). {remedy}"
    return None
