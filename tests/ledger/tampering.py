"""Changing the test session's own database as its superuser, whom no trigger stops."""

from metis_review.home import DATABASE, Home
from metis_review.servers.postgres import Postgres


def as_superuser(sql, *values):
    with Postgres(Home.current()).connect(DATABASE) as connection:
        connection.execute("SET session_replication_role = replica")
        assert connection.execute(sql, values or None).rowcount
