from django.apps import AppConfig


class DeskConfig(AppConfig):
    name = "kb.review.desk"

    def ready(self) -> None:
        from kb.review.deleting import register_eraser
        from kb.review.desk import comments

        register_eraser(comments.erase)
