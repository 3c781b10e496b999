import pytest
from django.db import ProgrammingError, connection

from metis_review.home import Home


def select(query):
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()


def test_tests_run_as_the_ordinary_role_which_is_no_superuser_and_owns_nothing(db):
    assert select("SELECT session_user, current_user") == ("metis_web", "metis_app")
    assert select(
        "SELECT bool_or(rolsuper OR rolbypassrls) FROM pg_roles WHERE rolname LIKE 'metis%'"
    ) == (False,)
    assert select("SELECT pg_has_role('metis_web', 'metis_owner', 'MEMBER')") == (False,)
    with pytest.raises(ProgrammingError, match="permission denied"):
        select("CREATE TABLE mine ()")


def test_commits_are_durable_and_there_is_no_tcp_port(db):
    names = ("fsync", "synchronous_commit", "full_page_writes", "listen_addresses")
    assert [select(f"SHOW {name}")[0] for name in names] == ["on", "on", "on", ""]


def test_other_users_have_no_rights_to_the_sockets(db):
    sockets = Home.current().sockets
    assert [(sockets / name).stat().st_mode & 0o077 for name in ("postgres", "redis.sock")] == [
        0,
        0,
    ]


def test_letters_beyond_ascii_change_case(db):
    assert select("SELECT lower('ÉCOLE')") == ("école",)
