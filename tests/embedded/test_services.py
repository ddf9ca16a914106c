import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.cli.installation import Installation, eventually, is_alive, refusal

ADD_A_GROUP = "from django.contrib.auth.models import Group; Group.objects.create(name='kept')"
COUNT_GROUPS = "from django.contrib.auth.models import Group; print(Group.objects.count())"
SEND_A_TASK = "from celery import current_app; current_app.send_task('kb.requeue_stale_jobs')"
PRINT_THE_KEY = "from django.conf import settings; print(settings.SECRET_KEY)"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_first_commands_at_once_share_one_database_and_one_private_key(installation):
    with ThreadPoolExecutor() as pool:
        (key,) = set(pool.map(installation.python, [PRINT_THE_KEY] * 3))

    assert len(key) >= 50
    assert mode(installation.home) == 0o700
    assert mode(installation.home / "secret-key") == 0o600
    assert installation.python(COUNT_GROUPS) == "0"


def test_down_stops_one_folder_and_keeps_its_data(installation, tmp_path):
    installation.python(ADD_A_GROUP)
    servers = [installation.service("postgres"), installation.service("valkey")]
    with Installation(tmp_path / "other") as other:
        assert other.python(COUNT_GROUPS) == "0"

        assert installation.run("down").stderr == "Stopped.\n"

        eventually(lambda: not any(map(is_alive, servers)))
        assert is_alive(other.service("postgres"))
    assert "Nothing is running" in installation.run("down").stderr
    assert installation.python(COUNT_GROUPS) == "1"


def test_long_odd_path_under_a_private_folder_works_and_stays_private(tmp_path):
    private = tmp_path / "private"
    private.mkdir(mode=0o700)
    with Installation(private / "Zoë's files, 100% #1?" / ("long" * 30)) as installation:
        assert installation.python(f"{SEND_A_TASK}; {COUNT_GROUPS}") == "0"
    assert mode(private) == 0o700


def test_recovers_from_a_crash_without_harming_whoever_has_the_old_process_number(installation):
    installation.python(ADD_A_GROUP)
    postgres = installation.service("postgres")
    postgres.suspend()
    victims = [postgres, *postgres.children(), installation.service("valkey")]
    for process in victims:
        process.kill()
    eventually(lambda: not any(map(is_alive, victims)))

    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE, text=True) as bystander:
        pid_file = installation.home / "postgres" / "postmaster.pid"
        pid_file.write_text(pid_file.read_text().replace(str(postgres.pid), str(bystander.pid), 1))
        for name in ("up", "postgres", "valkey"):
            (installation.home / "run" / f"{name}.lock").write_text(str(bystander.pid))

        assert "Nothing is running" in installation.run("down").stderr
        result = installation.run("shell", "--verbosity=0", "--command", f"{SEND_A_TASK}; {COUNT_GROUPS}")

        assert is_alive(psutil.Process(bystander.pid))
        bystander.communicate("\n")
    assert result.stdout == "1\n"
    assert "stale lock file" in result.stderr


def test_a_server_that_cannot_start_gives_its_reason(installation):
    installation.python("pass")
    installation.run("down")
    (installation.home / "postgres" / "PG_VERSION").write_text("9.6\n")

    assert "incompatible" in refusal(installation.run("shell"))


def test_outside_services_replace_the_embedded_ones(installation, tmp_path):
    installation.python(ADD_A_GROUP)
    database, broker = installation.python(
        "from django.conf import settings as s; print(s.DATABASES['default']['HOST'], s.CELERY_BROKER_URL)"
    ).split()
    password = (installation.home / "postgres-password").read_text()
    outside = {
        "DATABASE_URL": f"postgresql://kb:{password}@/kb?host={database}",
        "REDIS_URL": broker.replace("redis+socket", "unix") + "?db=3",
    }

    with Installation(tmp_path / "client", **outside) as client:
        assert client.python(f"{SEND_A_TASK}; {COUNT_GROUPS}") == "1"
        assert "Nothing is running" in client.run("down").stderr


def test_a_dead_broker_refuses_a_task(installation, tmp_path):
    result = installation.run("shell", "--command", SEND_A_TASK, REDIS_URL=f"unix://{tmp_path}/absent")

    assert "kombu.exceptions.OperationalError" in result.stderr


def test_a_failed_download_names_the_remedy(installation, tmp_path):
    result = installation.run("shell", KB_CACHE=str(tmp_path / "cache"), KB_CONDA_CHANNEL=(tmp_path / "gone").as_uri())

    assert result.returncode == 1
    assert "Check the network" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root runs PostgreSQL as another account.")
def test_root_is_told_when_postgres_cannot_reach_its_programs(installation, tmp_path, settings):
    private = tmp_path / "cache"
    private.mkdir(mode=0o700)
    for programs in settings.KB_CACHE.glob("services-*/"):
        (private / programs.name).symlink_to(programs)

    assert "Set KB_CACHE" in refusal(installation.run("shell", KB_CACHE=str(private)))
    assert mode(private) == 0o700
