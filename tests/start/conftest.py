import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from kb.jobs import queue
from kb.jobs.models import Job

PAGE = reverse("start:start")
AGENT = {"step": "agent", "name": "HR desk", "mode": "grounded", "timezone": "UTC"}


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path):
    settings.KB_HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    settings.KB_SQLITE_FOLDER = tmp_path / "sqlite"
    settings.KB_SQLITE_FOLDER.mkdir()


def work():
    for job in Job.objects.filter(state=Job.State.WAITING).order_by("pk"):
        queue.run(job.pk)


def file(name, text):
    return SimpleUploadedFile(name, text.encode())
