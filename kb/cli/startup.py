"""What a command does before it touches a model."""

import os
from importlib import import_module

from kb import home
from kb.embedded import folder, services


def start(*, database: bool = True, migrate: bool = True) -> None:
    """Sets Django up. With `database`, also starts the data folder's services and brings its tables up to date."""
    import django
    from django.apps import apps

    if apps.ready:
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "kb.settings"
    if database:
        prepare_data_folder()
    django.setup()
    if database:
        services.start(home.data_folder())
        import_module("kb.celery")
        if migrate:
            from kb.backup.upgrading import upgrade

            upgrade()


def prepare_data_folder() -> None:
    """Comes before the settings are imported, because they read these secrets."""
    data = home.data_folder()
    folder.create(data)
    if not os.environ.get("KB_SECRET_KEY"):
        folder.keep_secret(data, home.SECRET_KEY)
    if not os.environ.get("DATABASE_URL"):
        folder.keep_secret(data, home.POSTGRES_PASSWORD)
