from django.apps import AppConfig


class DeskConfig(AppConfig):
    name = "kb.review.desk"
