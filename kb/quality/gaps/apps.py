from django.apps import AppConfig


class GapsConfig(AppConfig):
    name = "kb.quality.gaps"
