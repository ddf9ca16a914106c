from django.apps import AppConfig


class ProposingConfig(AppConfig):
    name = "kb.curated_qa.proposing"

    def ready(self) -> None:
        from kb.curated_qa.proposing import runs
        from kb.jobs import queue

        queue.register(runs.JOB, runs.propose)
