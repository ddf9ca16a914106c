from django.apps import AppConfig


class RecordsConfig(AppConfig):
    name = "kb.records"

    def ready(self) -> None:
        from kb.records.erasing import erase_quotes
        from kb.review import deleting

        deleting.register_eraser(erase_quotes)
