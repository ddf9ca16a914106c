import pytest

from tests.sql_templates.reading.clinic import NOW, publish_clinic


@pytest.fixture
def templates(agent, settings, tmp_path):
    settings.KB_SQLITE_FOLDER = tmp_path
    return publish_clinic(tmp_path)


@pytest.fixture
def manager(templates, person, scope):
    """The scope of someone who sees every clinic."""
    return scope(person("manager", attributes={"clinics": ["Northgate", "Harbour", "Wollongong"]}), NOW)


@pytest.fixture
def local(templates, person, scope):
    """The scope of someone who sees one clinic."""
    return scope(person("local", attributes={"clinics": ["Harbour"]}), NOW)
