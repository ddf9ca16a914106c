from django.apps import AppConfig


class ProposingConfig(AppConfig):
    name = "kb.curated_qa.proposing"
