from django.apps import AppConfig


class SqlTemplatesConfig(AppConfig):
    name = "kb.sql_templates"

    def ready(self) -> None:
        from kb.jobs import queue
        from kb.review import kinds
        from kb.sql_templates import source_kind, template_kind
        from kb.sql_templates.syncing import drift, resync

        kinds.register(source_kind.KIND)
        kinds.register(drift.with_types_recorded(template_kind.KIND))
        queue.register(resync.SYNC_JOB, resync.run)
