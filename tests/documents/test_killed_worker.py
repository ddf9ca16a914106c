import os
import signal
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from kb.documents.models import Chunk, Posting, StoredText
from kb.jobs import queue
from kb.jobs.models import Job
from kb.review import drafting, kinds
from tests.content import draft
from tests.documents.samples import manual, stored

# Runs the job as a worker does, and stands still once every row is written but none is committed.
WORKER = """
import sys, django
from django.conf import settings
database, settings.MEDIA_ROOT, job = sys.argv[1:]
settings.DATABASES["default"]["NAME"] = database
django.setup()
from django.db.models.signals import post_save
from kb.documents.models import Chunk, Posting, StoredText
from kb.jobs import queue

def stand_still(**_):
    print(Chunk.objects.count(), Posting.objects.count(), flush=True)
    sys.stdin.read()

post_save.connect(stand_still, StoredText)
queue.run(int(job))
"""


def rows():
    return Chunk.objects.count(), Posting.objects.count(), StoredText.objects.count()


@pytest.mark.django_db(transaction=True)
def test_worker_killed_mid_file_leaves_nothing_and_the_next_one_finishes(operator, settings, monkeypatch):
    sent = []
    monkeypatch.setattr(queue, "_send", sent.append)
    revision = draft(kinds.DOCUMENT, "urn", **stored(manual(), "urn.pdf"))
    revision = drafting.submit(revision, actor=operator, seen_hash=revision.content_hash)
    job = revision.indexing

    command = [sys.executable, "-c", WORKER, connection.settings_dict["NAME"], settings.MEDIA_ROOT, str(job.pk)]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "kb.settings"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as worker:
        chunks, postings = map(int, worker.stdout.readline().split())
        worker.kill()
    assert worker.returncode == -signal.SIGKILL
    assert min(chunks, postings) > 0

    revision.refresh_from_db()
    assert (rows(), revision.indexed, Job.objects.get(pk=job.pk).state) == ((0, 0, 0), False, "running")

    later = timezone.now() + queue.LEASE + timedelta(seconds=5)
    monkeypatch.setattr(timezone, "now", lambda: later)
    sent.clear()
    queue.requeue_stale()
    assert sent == [job]
    queue.run(job.pk)

    revision.refresh_from_db()
    job.refresh_from_db()
    assert (rows(), revision.indexed, job.state, job.attempts) == ((chunks, postings, 1), True, "done", 2)
