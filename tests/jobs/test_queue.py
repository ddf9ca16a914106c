from datetime import timedelta

import pytest
from django.utils import timezone

from kb.errors import Problem
from kb.jobs import queue
from kb.jobs.models import Job

pytestmark = pytest.mark.django_db


def job_that(work):
    queue.register("test", lambda progress, n: work(n))
    return queue.enqueue("test", n=7)


def after_run(job):
    queue.run(job.pk)
    return Job.objects.get(pk=job.pk)


def lose(job, attempts):
    past = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(state="running", attempts=attempts, lease_until=past)


def test_job_delivered_twice_runs_once():
    calls = []
    job = job_that(calls.append)
    after_run(job)
    assert (after_run(job).state, calls) == ("done", [7])


def test_problem_fails_the_job_with_its_cause():
    def work(n):
        raise Problem("The file is encrypted.")

    job = after_run(job_that(work))
    assert (job.state, job.error, job.attempts) == ("failed", "The file is encrypted.", 1)


def test_unexpected_error_is_retried_up_to_the_cap():
    job = job_that(lambda n: n / 0)
    assert [after_run(job).state for _ in range(4)] == ["waiting", "waiting", "failed", "failed"]


def test_job_with_a_live_lease_is_left_to_its_worker():
    calls = []
    job = job_that(calls.append)
    Job.objects.update(state="running", attempts=1)
    queue.requeue_stale()
    assert (after_run(job).state, calls) == ("running", [])


def test_job_of_a_lost_worker_is_run_again():
    job = job_that(str)
    lose(job, attempts=1)
    queue.requeue_stale()
    assert Job.objects.get().state == "waiting"
    assert after_run(job).state == "done"


def test_job_that_keeps_killing_its_worker_is_given_up():
    lose(job_that(str), attempts=queue.MOST_ATTEMPTS)
    queue.requeue_stale()
    assert Job.objects.get().state == "failed"
