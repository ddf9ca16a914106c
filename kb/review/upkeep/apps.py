from django.apps import AppConfig


class UpkeepConfig(AppConfig):
    name = "kb.review.upkeep"
