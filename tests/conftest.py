"""Three ways to use the session's PostgreSQL and Redis, always as the ordinary role.

db         a transaction that is rolled back
committed  real commits that nothing cleans up, so each test makes a project of its own
live       the same, with the web server and the worker running
"""

import atexit
import os
import signal

import django
import pytest
from django.core.cache import cache
from django.db import connections
from hypothesis import HealthCheck, settings

from tests.stack import Stack

STACK = Stack()
atexit.register(STACK.remove)
signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that fixtures still clean up
django.setup()

pytest_plugins = ["tests.browser", "tests.fixtures"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_xdist_setupnodes():
    """Each process makes its own home, and must not load the settings before it has."""
    del os.environ["DJANGO_SETTINGS_MODULE"]


def stage(item):
    """What cannot be undone comes last: commits, then a running worker, then an event loop."""
    stages = {"committed": 1, "live": 2, "browser": 3}
    return max((stages.get(name, 0) for name in item.fixturenames), default=0)


def pytest_itemcollected(item):
    """A file's tests of one stage share a process, and so their fixtures."""
    group = f"{item.path.parent.name}.{item.path.stem}.{stage(item)}"
    item.add_marker(pytest.mark.xdist_group(group))


def pytest_collection_modifyitems(items):
    items.sort(key=stage)


@pytest.fixture(scope="session")
def django_db_setup():
    STACK.start_databases()


@pytest.fixture
def db(request, django_db_setup):
    """Gives way to `committed`, so that fixtures built on `db` serve both kinds of test."""
    if "committed" in request.fixturenames:
        request.getfixturevalue("committed")
    else:
        request.getfixturevalue("db")
        cache.clear()


@pytest.fixture
def committed(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        connections.close_all()  # an earlier test may have restarted the server
        cache.clear()  # sign-in attempts are counted there
        yield
        connections.close_all()


@pytest.fixture(scope="session")
def _everything_running():
    STACK.start_everything()


@pytest.fixture
def live(_everything_running, committed):
    return STACK
