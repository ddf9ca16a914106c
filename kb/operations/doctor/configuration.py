"""Checks of choices that work, but that an operator should have made on purpose."""

import os
from collections.abc import Iterator

from django.conf import settings
from django.core import checks

from kb.operations.doctor.findings import Finding, fault, ok, warning
from kb.switches.state import in_force


def switches() -> Iterator[Finding]:
    names = [f"{each.target} {each.key}".rstrip() for each in in_force().order_by("at")]
    findings = [warning(f"Stopped: {name}.", f"When it is safe, run `kb switch resume {name}`.") for name in names]
    yield from findings or [ok("Nothing is stopped.")]


def deployment() -> Iterator[Finding]:
    yield from list(_doubts()) or [ok("The settings suit a deployment.")]


def _doubts() -> Iterator[Finding]:
    if settings.KB_PUBLIC_URL.startswith("https:"):
        for each in checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True):
            if each.level >= checks.WARNING and not each.is_silenced():
                remedy = str(each.hint or "`kb check --deploy` shows it too. Change the setting that it names.")
                yield (fault if each.is_serious() else warning)(f"{each.id}: {each.msg}", remedy)
    else:
        remedy = "That suits one computer. For others, put a TLS proxy in front and set KB_PUBLIC_URL."
        yield warning("No HTTPS address is set, so passwords would cross a network unencrypted.", remedy)
    if os.environ.get("DATABASE_URL"):
        for name in ("KB_SECRET_KEY", "REDIS_URL"):
            if not os.environ.get(name):
                message = f"DATABASE_URL is set and {name} is not, so each machine would have its own."
                yield warning(message, f"Give every machine the same {name}.")
    if settings.KB_TRUSTED_PROXY == "*":
        remedy = "Name the proxy's address in KB_TRUSTED_PROXY, unless nothing else can reach the port."
        yield warning("Forwarding headers are believed from any address.", remedy)
    if settings.KB_QUESTIONS_A_MINUTE is None:
        yield warning("One user may ask without limit.", "Unset KB_QUESTIONS_A_MINUTE, or give it a number.")
    if settings.KB_THREADS == 1:
        yield warning("With one thread, pages and health checks wait for each question.", "Raise KB_THREADS.")
