"""A real MySQL server: conda-forge's, installed once for each machine, on a socket of its own."""

import asyncio
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pymysql
import rattler

from kb import home
from kb.embedded.locks import locked

PACKAGE = "mysql-server 9.*"
SMALL = (
    "--innodb-buffer-pool-size=16M",
    "--innodb-redo-log-capacity=8M",
    "--innodb-doublewrite=OFF",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-use-native-aio=OFF",
    "--performance-schema=OFF",
    "--skip-log-bin",
)


def installed():
    """The folder that holds the programs, and an empty data folder to copy."""
    prefix = home.cache_folder() / "tests-mysql-9"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with locked(prefix.with_suffix(".lock")):
        if not (prefix / "complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            asyncio.run(download(prefix))
            subprocess.run([*mysqld(prefix, prefix / "empty"), "--initialize-insecure"], check=True, timeout=300)
            (prefix / "complete").touch()
    return prefix


async def download(prefix):
    downloads = prefix.parent / "conda"
    records = await rattler.solve(
        [os.environ.get("KB_CONDA_CHANNEL") or "conda-forge"],
        [PACKAGE],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


def mysqld(prefix, data):
    as_root = ["--user=root"] if os.geteuid() == 0 else []
    return [prefix / "bin" / "mysqld", "--no-defaults", f"--basedir={prefix}", f"--datadir={data}", *as_root, *SMALL]


@contextmanager
def running(*options):
    """Yields the server's socket."""
    prefix = installed()
    with tempfile.TemporaryDirectory(prefix="kb-mysql-") as name:
        data, socket, log = Path(name) / "data", Path(name) / "socket", Path(name) / "log"
        shutil.copytree(prefix / "empty", data)
        private = [f"--socket={socket}", f"--log-error={log}", "--skip-networking", "--mysqlx=OFF"]
        server = subprocess.Popen([*mysqld(prefix, data), *private, *options])
        try:
            deadline = time.monotonic() + 120
            while not answers(socket):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"MySQL did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield str(socket)
        finally:
            server.kill()
            server.wait()


def as_root(socket, **options):
    return pymysql.connect(unix_socket=str(socket), user="root", autocommit=True, ssl_disabled=True, **options)


def answers(socket):
    try:
        as_root(socket).close()
    except pymysql.OperationalError:
        return False
    return True
