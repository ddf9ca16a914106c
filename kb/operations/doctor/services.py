"""Checks of PostgreSQL, Valkey and the background processes."""

import os
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import redis
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from kb.jobs.models import Job
from kb.operations import background, pulses
from kb.operations.doctor.findings import Finding, cause, fault, ok, warning
from kb.operations.valkey import valkey

OLDEST_PGVECTOR = (0, 8)  # the first with iterative index scans
LONG_WAIT = 600  # in seconds


def database() -> Iterator[Finding]:
    try:
        version, read_only = _row("SELECT current_setting('server_version'), current_setting('transaction_read_only')")
    except Error as error:
        yield fault(f"PostgreSQL does not answer: {cause(error)}.", _restart("DATABASE_URL"))
        return
    if read_only == "on":
        yield fault("The database is read-only, so no answer can be recorded.", "Point DATABASE_URL at the primary.")
    else:
        yield ok(f"PostgreSQL {version} answers.")


def pgvector() -> Iterator[Finding]:
    found = _row(
        "SELECT coalesce(installed_version, default_version) FROM pg_available_extensions WHERE name = 'vector'"
    )
    if not found:
        yield fault("The database server lacks pgvector.", "Install pgvector 0.8 or newer on it.")
    elif tuple(map(int, found[0].split(".")[:2])) < OLDEST_PGVECTOR:
        yield fault(f"pgvector {found[0]} is too old.", "Install 0.8 or newer, and run ALTER EXTENSION vector UPDATE.")
    else:
        yield ok(f"The server has pgvector {found[0]}.")


def migrations() -> Iterator[Finding]:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    replaced = {name for migration in loader.replacements.values() for name in migration.replaces}
    if unknown := loader.applied_migrations.keys() - loader.disk_migrations.keys() - replaced:
        message = f"The database has migrations that this version lacks, such as {'.'.join(min(unknown))}."
        yield fault(message, "Upgrade Countersign on this machine, or restore a backup made by this version.")
    elif plan := executor.migration_plan(loader.graph.leaf_nodes()):
        yield fault(f"Migrations not yet applied: {len(plan)}.", "Run `kb up`, which applies them.")
    else:
        yield ok("The tables are up to date.")


def broker() -> Iterator[Finding]:
    try:
        # As the limits use it: a server that is read-only, full or without scripts passes a ping.
        valkey().eval("return redis.call('SET', KEYS[1], 1, 'EX', 1)", 1, "kb:doctor")
    except redis.RedisError as error:
        yield fault(f"Valkey does not work: {cause(error)}.", _restart("REDIS_URL"))
    else:
        yield ok("Valkey answers.")


def processes() -> Iterator[Finding]:
    for role in background.roles():
        name = role.replace(pulses.worker_of(""), "worker on the queue ")
        if pulses.is_alive(role):
            yield ok(f"A {name} is alive.")
        else:
            message = f"No {name} has been heard from for {pulses.LASTS} seconds."
            yield fault(message, "Start one, with the same REDIS_URL. `kb up` runs them all.")


def jobs() -> Iterator[Finding]:
    findings = []
    if (wait := background.longest_wait()) > LONG_WAIT:
        findings.append(warning(f"A job has waited for {wait / 60:,.0f} minutes.", "Add a worker, or read their logs."))
    if failed := Job.objects.filter(state=Job.State.FAILED, created_at__gt=timezone.now() - timedelta(1)).count():
        remedy = "The page that started each one gives its reason. The worker's log has unexpected errors."
        findings.append(warning(f"Jobs that failed in the last day: {failed:,}.", remedy))
    yield from findings or [ok("No job has waited long, or failed in the last day.")]


def _row(sql: str) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()


def _restart(setting: str) -> str:
    if os.environ.get(setting):
        return f"Check {setting} and its server."
    return "Read its log in KB_HOME/logs. Then run `kb down` and `kb up`."
