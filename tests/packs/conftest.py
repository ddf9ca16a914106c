import sqlite3
from contextlib import closing
from itertools import count

import pytest

from kb.packs.importing import import_pack
from tests.packs.sample import DATASHEET, PACK


@pytest.fixture(autouse=True)
def data_folder(settings, tmp_path):
    """One for each test, so that it can see every file that an import leaves."""
    settings.KB_HOME = tmp_path / "home"
    settings.MEDIA_ROOT = settings.KB_HOME / "files"
    settings.KB_SQLITE_FOLDER = settings.KB_HOME / "sources"
    settings.KB_SQLITE_FOLDER.mkdir(parents=True)
    return settings.KB_HOME


@pytest.fixture
def write_pack(tmp_path):
    numbers = count()

    def write(manifest=PACK, datasheet=DATASHEET):
        folder = tmp_path / f"pack-{next(numbers)}"
        (folder / "docs").mkdir(parents=True)
        (folder / "pack.yaml").write_bytes(manifest if isinstance(manifest, bytes) else manifest.encode())
        (folder / "docs" / "datasheet.md").write_text(datasheet)
        (folder / "docs" / "old.md").write_text("# Old datasheet\n\nThe kettle is covered for 1 year.\n")
        with closing(sqlite3.connect(folder / "erp.sqlite")) as database:
            database.executescript(
                "CREATE TABLE orders (country TEXT, units INTEGER, day DATE, margin REAL);"
                "INSERT INTO orders VALUES ('NO', 3, '2026-01-05', 0.2), ('SE', 4, '2026-01-06', 0.3);"
            )
        return folder

    return write


@pytest.fixture
def load(operator, write_pack):
    def load(manifest=PACK, datasheet=DATASHEET, **options):
        return import_pack(write_pack(manifest, datasheet), actor=operator, **options)

    return load
