from django.apps import AppConfig


class ImpactConfig(AppConfig):
    name = "kb.quality.impact"

    def ready(self) -> None:
        from kb.jobs import queue
        from kb.quality.impact import measuring, standing
        from kb.review import impacts

        queue.register(impacts.JOB, measuring.measure)
        impacts.register(impacts.Gauge(standing.is_needed, standing.still_broken))
