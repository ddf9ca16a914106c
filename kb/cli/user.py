import os
from urllib.parse import urlsplit

import click

from kb.cli import tokens
from kb.cli.startup import start
from kb.errors import Problem


@click.group(commands=[tokens.token, tokens.tokens, tokens.revoke])
def user() -> None:
    """Add users, and issue their tokens and sign-in links."""


@user.command()
@click.argument("name")
@click.option("--full-name", default="", help="Shown on what they write and approve.")
@click.option("--email", default="", help="Where their notices are mailed.")
@click.option("--role", "roles", multiple=True, help="author, reviewer, analyst, auditor or admin. Repeat for more.")
@click.option("--group", "groups", multiple=True, help="Created on first use. Repeat for more.")
@click.option("--attribute", "pairs", multiple=True, metavar="K=V", help="Repeat a name to make a list.")
def add(
    name: str, full_name: str, email: str, roles: tuple[str, ...], groups: tuple[str, ...], pairs: tuple[str, ...]
) -> None:
    """Add a user. KB_PASSWORD, if set, is their password."""
    from kb.accounts.attributes import parse_attributes

    password = os.environ.get("KB_PASSWORD") or None
    _require_text(name, full_name, email, *groups, *pairs, password or "")
    attributes = parse_attributes(pairs)
    start()
    from kb.accounts.actions import add_user
    from kb.accounts.models import User

    added = add_user(
        name,
        actor=User.objects.operator(),
        full_name=full_name,
        email=email,
        roles=roles,
        groups=groups,
        attributes=attributes,
        password=password,
    )
    advice = "" if password else f" To let them choose a password: kb user link {added.username}"
    click.echo(f"Added {added.username}.{advice}", err=True)


@user.command()
@click.argument("name")
@click.option("--url", help="Where people reach the server.  [default: KB_PUBLIC_URL, or http://127.0.0.1:8000]")
def link(name: str, url: str | None) -> None:
    """Print a link with which the user chooses a password. Their earlier links end."""
    if url is not None and not _is_origin(url):
        raise Problem("--url must be a scheme and a host with no path, like https://answers.example.com.")
    start()
    from django.conf import settings

    from kb.accounts.actions import issue_link, named
    from kb.accounts.models import User
    from kb.accounts.sign_in import link_address

    issued, secret = issue_link(named(name), actor=User.objects.operator())
    click.echo(link_address(url or settings.KB_PUBLIC_URL or "http://127.0.0.1:8000", secret))
    click.echo(f"It works once, until {issued.expires_at:%d %b %Y, %H:%M %Z}.", err=True)


@user.command()
@click.argument("name")
def deactivate(name: str) -> None:
    """End the user's sign-ins, tokens and links at once."""
    start()
    from kb.accounts import actions
    from kb.accounts.models import User

    actions.deactivate(actions.named(name), actor=User.objects.operator())
    click.echo(f"Deactivated {name}.", err=True)


@user.command()
@click.argument("name")
def reactivate(name: str) -> None:
    """Let a deactivated user sign in again. Their old tokens and links stay ended."""
    start()
    from kb.accounts import actions
    from kb.accounts.models import User

    actions.reactivate(actions.named(name), actor=User.objects.operator())
    click.echo(f"Reactivated {name}.", err=True)


@user.command()
@click.argument("name")
def unlock(name: str) -> None:
    """Lift a lock-out that wrong passwords caused."""
    start()
    from kb.accounts import actions, lockout
    from kb.accounts.models import User

    lifted = lockout.unlock(actions.named(name), actor=User.objects.operator())
    click.echo(f"Unlocked {name}." if lifted else f"{name} was not locked out.", err=True)


@user.command()
@click.argument("name")
@click.argument("subject")
def bind(name: str, subject: str) -> None:
    """Tie an account to the identity provider's SUBJECT. Its password and sign-ins end."""
    start()
    from kb.accounts.actions import named
    from kb.accounts.models import User
    from kb.accounts.oidc import identities

    identities.bind(named(name), subject, actor=User.objects.operator())
    click.echo(f"{name} now signs in by single sign-on.", err=True)


@user.command()
@click.argument("name")
def unbind(name: str) -> None:
    """Untie an account from single sign-on. Its sign-ins end."""
    start()
    from kb.accounts.actions import named
    from kb.accounts.models import User
    from kb.accounts.oidc import identities

    identities.unbind(named(name), actor=User.objects.operator())
    click.echo(f"Untied {name}. To let them choose a password: kb user link {name}", err=True)


def _require_text(*values: str) -> None:
    try:
        "".join(values).encode()
    except UnicodeEncodeError:
        raise Problem("An argument or KB_PASSWORD holds bytes that are not UTF-8 text.") from None


def _is_origin(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    extras = parts.path.strip("/") or parts.query or parts.fragment
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not extras
