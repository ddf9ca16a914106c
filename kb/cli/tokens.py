"""The `kb user` commands for API tokens."""

import click

from kb.cli.startup import start
from kb.errors import Problem


@click.command()
@click.argument("name")
@click.option(
    "--scope", "scopes", multiple=True, help="ask, read, write, review or audit. Repeat for more.  [default: all]"
)
@click.option("--days", type=int, help="It expires after this many.  [default: never]")
@click.option("--label", default="", help="What it is for. The account page shows it.")
def token(name: str, scopes: tuple[str, ...], days: int | None, label: str) -> None:
    """Print a new API token."""
    start()
    from kb.accounts.actions import issue_token, named
    from kb.accounts.models import User

    click.echo(issue_token(named(name), actor=User.objects.operator(), name=label, scopes=scopes or None, days=days))


@click.command()
@click.argument("name")
def tokens(name: str) -> None:
    """List the user's tokens that are not revoked: id, first characters, scopes, expiry and label."""
    start()
    from kb.accounts.actions import named

    for each in named(name).tokens.filter(revoked_at=None).order_by("pk"):
        ends = "expired" if each.has_expired else f"{each.expires_at:%Y-%m-%d}" if each.expires_at else "never"
        click.echo(f"{each.pk}\t{each.hint}\t{','.join(each.scopes or ['all'])}\t{ends}\t{each.name}")


@click.command()
@click.argument("name")
@click.argument("token_id", metavar="ID", type=int)
def revoke(name: str, token_id: int) -> None:
    """Revoke one of the user's tokens, by the id that `kb user tokens` prints."""
    start()
    from kb.accounts.actions import named, revoke_token
    from kb.accounts.models import User

    if (found := named(name).tokens.filter(pk=token_id).first()) is None:
        raise Problem(f"{name} has no token {token_id}. List theirs with: kb user tokens {name}")
    revoke_token(found, actor=User.objects.operator())
    click.echo(f"Revoked {found.hint}….", err=True)
