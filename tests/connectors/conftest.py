import pytest

from kb.connectors import actions
from kb.connectors.models import Connector


@pytest.fixture
def folder(tmp_path, settings):
    """An empty folder inside the allowed one."""
    settings.KB_CONNECTOR_FOLDERS = [tmp_path / "allowed"]
    (tmp_path / "allowed" / "policies").mkdir(parents=True)
    return tmp_path / "allowed" / "policies"


@pytest.fixture
def connector(folder, admin):
    return actions.set_up(Connector(type="folder"), actions.Setup(name="Policies", folder=str(folder)), actor=admin)
