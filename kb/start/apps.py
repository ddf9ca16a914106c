from django.apps import AppConfig


class StartConfig(AppConfig):
    name = "kb.start"
