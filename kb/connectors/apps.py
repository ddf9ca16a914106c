from django.apps import AppConfig


class ConnectorsConfig(AppConfig):
    name = "kb.connectors"

    def ready(self) -> None:
        from kb.audit.models import Happening
        from kb.connectors import syncing
        from kb.jobs import queue
        from kb.review.console.audit_log import DEEDS

        queue.register(syncing.SYNC_JOB, syncing.run)
        DEEDS[Happening.CONNECTOR_ADDED] = "added {}"
        DEEDS[Happening.CONNECTOR_CHANGED] = "changed the settings in {}"
        DEEDS[Happening.CONNECTOR_REMOVED] = "removed {}"
