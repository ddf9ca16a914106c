"""The embedded PostgreSQL."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from kb import home
from kb.embedded import daemon, locks, programs
from kb.embedded.folder import keep_secret
from kb.errors import Problem

NAME = "postgres"
SOCKET = ".s.PGSQL.5432"
# PostgreSQL refuses to run as root, so root borrows the first of these that exists.
ACCOUNTS = ("countersign", "postgres", "nobody")
# The folder keeps other people out. The password keeps out a SQL source that names this socket.
ACCESS_RULES = "local all kb scram-sha-256\nlocal all all trust\n"


def start(folder: Path, *, durable: bool = True) -> None:
    daemon.ensure(folder, NAME, start=lambda: _launch(folder, durable), ready=lambda: _is_ready(folder))


def stop(folder: Path) -> bool:
    # SIGINT is the fast shutdown: SIGTERM would wait for every client to leave.
    return locks.stop_holder(daemon.lock_path(folder, NAME), signal.SIGINT)


def _is_ready(folder: Path) -> bool:
    try:
        status = (folder / NAME / "postmaster.pid").read_text().splitlines()[7]
    except (FileNotFoundError, IndexError):
        return False
    return status.strip() == "ready" and daemon.accepts_connections(home.short_path(folder) / NAME / SOCKET)


def _launch(folder: Path, durable: bool) -> None:
    cluster = folder / NAME
    if not cluster.exists():
        _create_cluster(folder, durable)
    if (cluster / "postmaster.pid").exists():
        # PostgreSQL would take whichever process has that number by now for itself, and refuse to start.
        print("PostgreSQL was not shut down cleanly: removing its stale lock file and recovering.", file=sys.stderr)
        (cluster / "postmaster.pid").unlink()
    (cluster / f"{SOCKET}.lock").unlink(missing_ok=True)
    options = _process_options(cluster)
    settings = {
        "listen_addresses": "",
        # Relative to the cluster, so that the length of its path does not matter.
        "unix_socket_directories": ".",
        "fsync": "on" if durable else "off",
        "jit": "off",
        "log_checkpoints": "off",
        # Failed statements hold people's questions and documents.
        "log_min_error_statement": "panic",
    }
    flags = [f"--{name}={value}" for name, value in settings.items()]
    daemon.launch(folder, NAME, [programs.find("postgres"), *flags], **options)


def _create_cluster(folder: Path, durable: bool) -> None:
    """Built aside and then renamed, so that an interrupted first start leaves no half-made database."""
    initdb = programs.find("initdb")
    password = keep_secret(folder, home.POSTGRES_PASSWORD)
    draft = folder / f"{NAME}.new"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if os.geteuid() == 0:
        account = _unprivileged_account()
        os.chown(draft, account.pw_uid, account.pw_gid)
    options = _process_options(draft)
    flags = ["--username=kb", "--auth=reject", "--encoding=UTF8", "--locale=C"]
    flags += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8", "--set=timezone=UTC"]
    _run([initdb, *flags, *([] if durable else ["--no-sync"])], "", options)
    _run(
        [programs.find("postgres"), "--single", "-c", "exit_on_error=on", *([] if durable else ["-F"]), "postgres"],
        f"CREATE DATABASE kb\nALTER ROLE kb PASSWORD '{password}'\n",
        options,
    )
    (draft / "pg_hba.conf").write_text(ACCESS_RULES)
    draft.rename(folder / NAME)


def _run(command: list[str | Path], statements: str, options: dict[str, Any]) -> None:
    result = subprocess.run(command, input=statements, capture_output=True, text=True, **options)
    if result.returncode:
        cause = daemon.last_complaint(result.stderr)
        raise Problem(f"Could not create the database ({cause}). Put that right, or set another KB_HOME.")


def _unprivileged_account() -> pwd.struct_passwd:
    for name in ACCOUNTS:
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise Problem("PostgreSQL will not run as root. Add an account named countersign for it, or run as another user.")


def _process_options(cluster: Path) -> dict[str, Any]:
    # Without a locale, macOS starts a thread to find one, and PostgreSQL then refuses to start.
    environment = {"PATH": os.defpath, "LC_ALL": "C", "PGDATA": str(cluster)}
    options: dict[str, Any] = {"cwd": cluster, "env": environment}
    if os.geteuid() != 0:
        return options
    owner = cluster.stat()
    if owner.st_uid == 0:
        raise Problem(f"PostgreSQL will not run as root. Give it its files: chown -R nobody '{cluster}'")
    options |= {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
    if not _can_reach(programs.find("postgres"), options):
        raise Problem(
            f"PostgreSQL will not run as root, and other accounts cannot reach {home.cache_folder()}. "
            "Set KB_CACHE to a folder that they can, such as /var/cache/countersign."
        )
    if not _can_reach(cluster, options):
        # The process enters its folder while still root. Linux lets it stay there by this name, and so
        # the private folders above need not be opened to anybody.
        environment["PGDATA"] = "/proc/self/cwd"
        if not _can_reach(Path(environment["PGDATA"]), options):
            raise Problem(
                f"PostgreSQL will not run as root, and other accounts cannot reach {cluster.parent}. "
                "Run as an ordinary user."
            )
    return options


def _can_reach(path: Path, options: dict[str, Any]) -> bool:
    return subprocess.run(["test", "-x", path], **options).returncode == 0
