from django.apps import AppConfig


class DocumentsConfig(AppConfig):
    name = "kb.documents"

    def ready(self) -> None:
        from kb.documents import erasing
        from kb.documents.kind import KIND
        from kb.jobs import queue
        from kb.review import deleting, kinds

        kinds.register(KIND)
        deleting.register_eraser(erasing.erase_documents)
        queue.register(erasing.DISCARD_JOB, erasing.discard_file)
