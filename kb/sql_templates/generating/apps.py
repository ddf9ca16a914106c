from django.apps import AppConfig


class GeneratingConfig(AppConfig):
    name = "kb.sql_templates.generating"

    def ready(self) -> None:
        from kb.jobs import queue
        from kb.sql_templates.generating import batches

        queue.register(batches.JOB, batches.generate)
