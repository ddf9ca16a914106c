"""Prometheus's route. Counters are this process's own; what is read here at each scrape is the installation's."""

from collections.abc import Iterator

import redis
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from prometheus_client import REGISTRY, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from kb.jobs.models import Job
from kb.language.store import is_warm
from kb.operations import background, pulses
from kb.switches.models import Target
from kb.switches.state import in_force


@login_not_required
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    given, token = request.headers.get("Authorization", ""), settings.KB_METRICS_TOKEN
    if not (token and constant_time_compare(given, f"Bearer {token}")):
        text = "Metrics need the server's KB_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(text, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    text_format = "text/plain; version=0.0.4; charset=utf-8"
    return HttpResponse(generate_latest(REGISTRY) + generate_latest(Installation()), text_format)


class Installation(Collector):
    """A part that is down shows as such, and does not fail the scrape."""

    def collect(self) -> Iterator[Metric]:
        up = {"models": is_warm(), "database": False, "broker": False}
        try:
            yield from _from_database()
            up["database"] = True
        except Error:
            pass
        try:
            up |= {role: pulses.is_alive(role) for role in background.roles()} | {"broker": True}
        except redis.RedisError:
            up["broker"] = False
        yield _gauge("kb_up", "1 for each part that works.", "part", {part: int(works) for part, works in up.items()})


def _from_database() -> Iterator[Metric]:
    states = (Job.State.WAITING, Job.State.RUNNING, Job.State.FAILED)
    jobs = dict(Job.objects.filter(state__in=states).values_list("state").annotate(Count("pk")))
    yield _gauge("kb_jobs", "Jobs that are not done.", "state", {state.value: jobs.get(state, 0) for state in states})
    yield GaugeMetricFamily("kb_oldest_job_seconds", "Age of the oldest waiting job.", background.longest_wait())
    stops = dict(in_force().values_list("target").annotate(Count("pk")))
    yield _gauge("kb_stops", "Stops in force.", "target", {target: stops.get(target, 0) for target in Target.values})


def _gauge(name: str, meaning: str, label: str, values: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for word, value in values.items():
        gauge.add_metric([word], value)
    return gauge
