from django.apps import AppConfig


class SheetsConfig(AppConfig):
    name = "kb.curated_qa.sheets"
