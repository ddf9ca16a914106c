"""What `kb doctor` checks, in order. It mends nothing, and fetches no model."""

from collections.abc import Callable, Iterable, Iterator

from kb.language.masking import Masked
from kb.operations.doctor import configuration, data, outside, services
from kb.operations.doctor.findings import Finding, Level, cause, fault, skipped

# Each check, and the one that must have passed for it to mean anything.
CHECKS: dict[str, tuple[Callable[[], Iterable[Finding]], str]] = {
    "database": (services.database, ""),
    "pgvector": (services.pgvector, "database"),
    "migrations": (services.migrations, "database"),
    "broker": (services.broker, ""),
    "processes": (services.processes, "broker"),
    "jobs": (services.jobs, "migrations"),
    "storage": (data.storage, ""),
    "disk": (data.disk, ""),
    "models": (data.models, ""),
    "vectors": (data.vectors, "migrations"),
    "secret key": (data.secret_key, "migrations"),
    "switches": (configuration.switches, "migrations"),
    "chat model": (outside.chat_model, "migrations"),
    "mail": (outside.mail, ""),
    "deployment": (configuration.deployment, ""),
}


def examine() -> Iterator[tuple[str, Finding]]:
    """One check that breaks does not keep the others from running. Messages are masked, to be passed on for help."""
    failed: dict[str, str] = {}  # the check at the root of each one's failure
    for name, (check, needs) in CHECKS.items():
        if needs in failed:
            failed[name] = failed[needs]
            yield name, skipped(f"Mend the {failed[name]} first.")
            continue
        try:
            findings = list(check())
        except Exception as error:
            findings = [fault(f"The check broke off: {cause(error)}.", "Mend that cause, and run `kb doctor` again.")]
        for each in findings:
            if each.level == Level.FAULT:
                failed[name] = name
            yield name, Finding(each.level, Masked(each.message).text, each.remedy)
