import pytest

from kb.jobs import queue
from kb.quality.cases import Case
from kb.quality.impact.report import Report
from kb.quality.store import add_case
from kb.review import impacts
from kb.review.models import Impact

HOURS = "When is the workshop open?"
SHIPPED = "How many units did we ship in February 2026?"
OIL = "How often should I oil the chain?"


def qa(key):
    return {"kind": "qa", "key": key}


def measured(revision):
    """Runs the preview as the worker would."""
    impacts.start(revision)
    queue.run(Impact.objects.get(pk=revision.pk).job_id)
    impact = Impact.objects.get(pk=revision.pk)
    assert impact.job.state == "done", impact.job.error
    return Report.model_validate(impact.report)


@pytest.fixture
def case(scope, operator):
    def add(question, *expect, **about):
        parsed = Case.parse({"question": question, "expect": list(expect), **about})
        return add_case(scope().agent, parsed, actor=operator)

    return add
