from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "kb.review"

    def ready(self) -> None:
        from kb.jobs import queue
        from kb.review import agent_kind, drafting, kinds

        kinds.register(agent_kind.KIND)
        queue.register(drafting.INDEX_JOB, drafting.index)
