"""What a command does before it touches a model."""

import os
import sys
from importlib import import_module

from kb import home
from kb.embedded import folder, services

# Any number will do, as long as every process that migrates uses the same one.
MIGRATION_LOCK = 0x6B62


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
            apply_migrations()


def prepare_data_folder() -> None:
    """Comes before the settings are imported, because they read these secrets."""
    data = home.data_folder()
    folder.create(data)
    if not os.environ.get("KB_SECRET_KEY"):
        folder.keep_secret(data, home.SECRET_KEY)
    if not os.environ.get("DATABASE_URL"):
        folder.keep_secret(data, home.POSTGRES_PASSWORD)


def apply_migrations() -> None:
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    print("Preparing the database…", file=sys.stderr)
    try:
        # In the database, not in a file, because several machines may share it.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        call_command("migrate", interactive=False, verbosity=0)
    finally:
        # Closing frees the lock, and the next connection sees the types that extensions have added.
        connection.close()
