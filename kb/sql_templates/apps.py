from django.apps import AppConfig


class SqlTemplatesConfig(AppConfig):
    name = "kb.sql_templates"

    def ready(self) -> None:
        from kb.review import kinds
        from kb.sql_templates import source_kind, template_kind

        kinds.register(source_kind.KIND)
        kinds.register(template_kind.KIND)
