"""`kb switch`."""

import click

from kb.cli.startup import start

TARGET = click.argument("target", type=click.Choice(["agent", "source", "all-agents", "models"]))
KEY = click.argument("key", default="")


@click.group()
def switch() -> None:
    """Stop or resume an agent, a source or all calls to the chat model."""


@switch.command()
@TARGET
@KEY
@click.option("--reason", default="", metavar="TEXT", help="Why, for other admins to read.")
def stop(target: str, key: str, reason: str) -> None:
    """Stop it at once, in every process. KEY names the agent or the source."""
    start()
    from kb.accounts.models import User
    from kb.operations import switching

    changed = switching.stop(target, key, actor=User.objects.operator(), reason=reason)
    click.echo(f"{switching.name_of(target, key)}: {'stopped' if changed else 'stopped already'}.")


@switch.command()
@TARGET
@KEY
def resume(target: str, key: str) -> None:
    """Lift a stop."""
    start()
    from kb.accounts.models import User
    from kb.operations import switching

    changed = switching.resume(target, key, actor=User.objects.operator())
    click.echo(f"{switching.name_of(target, key)}: {'resumed' if changed else 'was not stopped'}.")


@switch.command("list")
def list_stops() -> None:
    """Print what is stopped."""
    start()
    from kb.switches.state import in_force

    stops = list(in_force().select_related("by").order_by("at"))
    for each in stops:
        reason = f": {' '.join(each.reason.split())}" if each.reason else ""
        click.echo(f"{each.target} {each.key}".rstrip() + f", since {each.at:%Y-%m-%d %H:%M} UTC, by {each.by}{reason}")
    if not stops:
        click.echo("Nothing is stopped.")
