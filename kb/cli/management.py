"""Django's own commands, under `kb`."""

from pathlib import Path

import click

from kb.cli.startup import prepare_data_folder, start

WITHOUT_DATABASE = {"check", "diffsettings", "findstatic", "help"}
# These look at migrations or mend them, so they must not wait for them to apply.
BEFORE_MIGRATING = {"dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate", "squashmigrations"}


def django_command(name: str) -> click.Command | None:
    import django
    from django.core.management import execute_from_command_line

    # Found without setting Django up, so that a typo starts nothing and creates no data folder.
    root = Path(django.__path__[0])
    modules = [*root.glob("core/management/commands/*.py"), *root.glob("contrib/*/management/commands/*.py")]
    if name != "help" and name not in {module.stem for module in modules}:
        return None

    @click.command(name, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("words", nargs=-1, type=click.UNPROCESSED)
    def command(words: tuple[str, ...]) -> None:
        database = name not in WITHOUT_DATABASE and not {"-h", "--help"} & set(words)
        if name == "check" and "--deploy" in words:
            # It judges the secret key, which a new data folder does not have yet.
            prepare_data_folder()
        start(database=database, migrate=name not in BEFORE_MIGRATING)
        execute_from_command_line(["kb", name, *words])

    return command
