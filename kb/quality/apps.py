from django.apps import AppConfig


class QualityConfig(AppConfig):
    name = "kb.quality"

    def ready(self) -> None:
        from kb.jobs import queue
        from kb.quality import measuring

        queue.register(measuring.JOB, measuring.measure)
