from django.apps import AppConfig


class DocumentsConfig(AppConfig):
    name = "kb.documents"

    def ready(self) -> None:
        from kb.documents.kind import KIND
        from kb.review import kinds

        kinds.register(KIND)
