from django.apps import AppConfig


class SavedPlansConfig(AppConfig):
    name = "kb.planner.saved_plans"
