from django.apps import AppConfig


class CuratedQAConfig(AppConfig):
    name = "kb.curated_qa"

    def ready(self) -> None:
        from kb.curated_qa.kind import KIND
        from kb.review import kinds

        kinds.register(KIND)
