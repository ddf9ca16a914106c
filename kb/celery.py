"""The Celery app. Importing this module makes it the one that every thread of the process sends to."""

import os
from importlib import import_module

from celery import Celery
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kb.settings")

app = Celery(
    "kb",
    include=[
        "kb.connectors.tasks",
        "kb.jobs.tasks",
        "kb.planner.saved_plans.tasks",
        "kb.quality.gaps.tasks",
        "kb.quality.recalls.tasks",
        "kb.records.tasks",
        "kb.review.upkeep.tasks",
        "kb.sql_templates.syncing.tasks",
    ],
)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
import_module("kb.operations.celery_hooks")
app.add_periodic_task(60, app.signature("kb.queue_due_syncs"), name="queue-due-syncs", expires=60)
app.add_periodic_task(60, app.signature("kb.queue_due_connectors"), name="queue-due-connectors", expires=60)
app.add_periodic_task(60, app.signature("kb.keep_up"), name="keep-up", expires=60)
app.add_periodic_task(60, app.signature("kb.tend_gaps"), name="tend-gaps", expires=60)
app.add_periodic_task(60, app.signature("kb.tell_latecomers"), name="tell-latecomers", expires=60)
app.add_periodic_task(60, app.signature("kb.tell_of_workflows"), name="tell-of-workflows", expires=60)
app.add_periodic_task(3600, app.signature("kb.apply_retention"), name="apply-retention", expires=3600)


@setup_logging.connect
def keep_django_logging(**_: object) -> None:
    """Celery leaves logging alone as long as anything listens to this signal."""
