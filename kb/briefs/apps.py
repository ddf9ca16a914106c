from django.apps import AppConfig


class BriefsConfig(AppConfig):
    name = "kb.briefs"

    def ready(self) -> None:
        from kb.briefs import actions, searching
        from kb.jobs import queue
        from kb.review.deleting import register_eraser

        queue.register(searching.JOB, searching.search)
        register_eraser(actions.erase_quotes)
