"""`kb ask` and `kb search`."""

import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from kb.cli.startup import start
from kb.errors import Problem

if TYPE_CHECKING:
    from kb.cli.lines import Line

AGENT = click.option("--agent", "slug", required=True, metavar="SLUG", help="The agent to ask.")
USER = click.option("--user", metavar="NAME", help="Who asks. With --jsonl, for lines that name nobody.")


def _filters(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    filters: dict[str, list[str]] = {}
    for each in given:
        name, _, value = (part.strip() for part in each.partition("="))
        if not name or not value:
            raise click.BadParameter(f"Write it as NAME=VALUE, not {each!r}.")
        filters.setdefault(name, []).append(value)
    return filters


FILTER = click.option(
    "--filter",
    "filters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_filters,
    help="Search only documents with this metadata. Repeat a name to allow several values.",
)


@click.command()
@AGENT
@USER
@FILTER
@click.option(
    "--jsonl",
    is_flag=True,
    help='Read {"question", "user", "history"?, "now"?, "filters"?} lines; write an answer for each.',
)
@click.argument("question", required=False)
def ask(slug: str, user: str | None, filters: dict[str, list[str]], jsonl: bool, question: str | None) -> None:
    """Ask an agent a question."""
    _check_usage(user, jsonl, question)
    start()
    from kb.cli.lines import Line
    from kb.cli.printing import print_reply
    from kb.planner.answering import answer_after

    def reply(line: Line) -> dict[str, Any]:
        return answer_after(line.scope(slug, filters), line.history, line.question).as_json()

    if jsonl:
        _each_line(reply, user)
    else:
        print_reply(reply(Line(question=question or "", user=user or "")))


@click.command()
@AGENT
@USER
@FILTER
@click.option("--jsonl", is_flag=True, help='Read {"question", "user", "filters"?} lines; write the passages for each.')
@click.argument("question", required=False)
def search(slug: str, user: str | None, filters: dict[str, list[str]], jsonl: bool, question: str | None) -> None:
    """Search the documents that a user may read: the reranked top 20 passages."""
    _check_usage(user, jsonl, question)
    start()
    from kb.cli.lines import Line
    from kb.cli.printing import print_passages
    from kb.planner.answering import passages_for

    def reply(line: Line) -> dict[str, Any]:
        fields = ("document", "text", "score", "page", "section")
        found = passages_for(line.scope(slug, filters), line.question)
        return {"passages": [{name: getattr(passage, name) for name in fields} for passage in found]}

    if jsonl:
        _each_line(reply, user)
    else:
        print_passages(reply(Line(question=question or "", user=user or ""))["passages"])


def _check_usage(user: str | None, jsonl: bool, question: str | None) -> None:
    if jsonl and question is not None:
        raise click.UsageError("With --jsonl the questions come from standard input.")
    if not jsonl and (question is None or not user):
        raise click.UsageError("Give --user and a question, or --jsonl.")


def _each_line(reply: Callable[["Line"], dict[str, Any]], user: str | None) -> None:
    from kb.cli.lines import parse_line
    from kb.planner.exact_json import ExactEncoder

    for number, raw in enumerate(sys.stdin.buffer, 1):
        if raw.strip():
            try:
                print(json.dumps(reply(parse_line(raw, user)), cls=ExactEncoder), flush=True)
            except Problem as problem:
                raise Problem(f"Line {number}: {problem}") from problem
