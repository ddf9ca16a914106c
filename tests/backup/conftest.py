import pytest


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path):
    """Other tests leave files in the run's data folder."""
    settings.KB_HOME = tmp_path / "original"
    settings.MEDIA_ROOT = settings.KB_HOME / "files"
    settings.KB_SQLITE_FOLDER = settings.KB_HOME / "sources"
    for name in ("files", "sources", "run"):
        (settings.KB_HOME / name).mkdir(parents=True)
