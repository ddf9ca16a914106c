from django.apps import AppConfig


class StartConfig(AppConfig):
    name = "kb.start"

    def ready(self) -> None:
        from kb.jobs import queue
        from kb.start import sweeping

        queue.register(sweeping.JOB, sweeping.sweep)
