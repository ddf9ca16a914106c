import psycopg
import pytest
from django.db import connection


@pytest.mark.django_db
def test_database_has_vectors_and_folds_the_case_of_accents():
    with connection.cursor() as cursor:
        cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        cursor.execute("SELECT '[0,3]'::vector <-> '[4,0]', lower('É'), current_setting('listen_addresses')")
        assert cursor.fetchone() == (5, "é", "")


def test_knowing_the_socket_is_not_enough_to_sign_in(settings):
    with pytest.raises(psycopg.OperationalError, match="password"):
        psycopg.connect(host=settings.DATABASES["default"]["HOST"], port=5432, user="kb", dbname="kb")
