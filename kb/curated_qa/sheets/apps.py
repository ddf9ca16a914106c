from django.apps import AppConfig


class SheetsConfig(AppConfig):
    name = "kb.curated_qa.sheets"

    def ready(self) -> None:
        from kb.curated_qa.sheets.uploads import SUBMIT_JOB, submit_drafts
        from kb.jobs.queue import register

        register(SUBMIT_JOB, submit_drafts)
