from django.apps import AppConfig


class PlannerConfig(AppConfig):
    name = "kb.planner"

    def ready(self) -> None:
        from kb.planner.erasing import erase_quotes
        from kb.planner.workflow_kind import KIND
        from kb.review import deleting, kinds

        kinds.register(KIND)
        deleting.register_eraser(erase_quotes)
