"""The Celery app. Importing this module makes it the one that every thread of the process sends to."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kb.settings")

app = Celery("kb", include=["kb.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
