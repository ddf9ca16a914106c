"""A real S3-compatible server: conda-forge's SeaweedFS, installed once for each machine, on loopback."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import rattler
from botocore.exceptions import BotoCoreError, ClientError

from kb import home
from kb.connectors import bucket
from kb.connectors.credentials import Keys
from kb.embedded.locks import locked

KEYS = Keys("TESTACCESSKEY", "test-secret-key-0123456789")
BUCKET = "papers"
PORTS = [f"{part}.port{grpc}" for part in ("s3", "master", "volume", "filer") for grpc in ("", ".grpc")]


def installed():
    prefix = home.cache_folder() / "tests-seaweedfs"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with locked(prefix.with_suffix(".lock")):
        if not (prefix / "complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            asyncio.run(download(prefix))
            (prefix / "complete").touch()
    return prefix / "bin" / "weed"


async def download(prefix):
    downloads = prefix.parent / "conda"
    records = await rattler.solve(
        [os.environ.get("KB_CONDA_CHANNEL") or "conda-forge"],
        ["seaweedfs"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)


@contextmanager
def running(folder):
    """Yields the endpoint, and a client that can write to BUCKET."""
    identity = {
        "name": "test",
        "actions": ["Admin"],
        "credentials": [{"accessKey": KEYS.access, "secretKey": KEYS.secret}],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    weed, ports = installed(), free_ports()
    command = [
        *(weed, "server", "-s3", f"-dir={folder}", f"-s3.config={folder}/s3.json", "-master.telemetry=false"),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0"),
        *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-master.volumeSizeLimitMB=16"),
        *("-volume.max=32", "-volume.minFreeSpace=0", *(f"-{name}={port}" for name, port in ports.items())),
    ]
    endpoint = f"http://127.0.0.1:{ports['s3.port']}"
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env={"HOME": str(folder)}, stdout=log, stderr=log)
    try:
        with bucket.connected(endpoint, "", BUCKET, "", KEYS) as opened:
            opened.client.meta.events.register("before-sign.s3.PutObject", send_at_once)
            deadline = time.monotonic() + 90
            while not takes_a_file(opened.client):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"SeaweedFS did not start:\n{(folder / 'log').read_text()[-3000:]}")
                time.sleep(0.2)
            yield endpoint, opened.client
    finally:
        server.kill()
        server.wait()


def send_at_once(request, **_):
    del request.headers["Expect"]


def free_ports():
    with ExitStack() as stack:
        return {name: stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in PORTS}


def takes_a_file(client):
    try:
        if not client.list_buckets().get("Buckets"):
            client.create_bucket(Bucket=BUCKET)
        client.put_object(Bucket=BUCKET, Key="ready", Body=b"ready")
    except (BotoCoreError, ClientError):
        return False
    return True
