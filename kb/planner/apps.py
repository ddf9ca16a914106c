from django.apps import AppConfig


class PlannerConfig(AppConfig):
    name = "kb.planner"

    def ready(self) -> None:
        from kb.planner.workflow_kind import KIND
        from kb.review import kinds

        kinds.register(KIND)
