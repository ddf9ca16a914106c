from django.apps import AppConfig


class ImpactConfig(AppConfig):
    name = "kb.quality.impact"
