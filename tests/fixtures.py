import re

import pytest
from django.db import connection

from metis_review.ledger.recording import in_action
from tests.firm import Firm

WRITE = re.compile(r'\s*(?:INSERT INTO|UPDATE|DELETE FROM) "(\w+)"')
# Django's and allauth's own bookkeeping, and the worker's list of what it owes.
NOT_OURS = re.compile(r"django_|account_|mfa_|socialaccount_|usersessions_|accounts_user$|work_")


@pytest.fixture
def firm(db):
    return Firm()


@pytest.fixture(autouse=True)
def _pages_write_only_through_actions(settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "tests.fixtures.refuse_stray_writes"]


def refuse_stray_writes(get_response):
    def guard(execute, sql, params, many, context):
        write = WRITE.match(sql)
        if write and not NOT_OURS.match(write[1]) and not in_action():
            raise AssertionError(f"A view wrote to {write[1]} outside an action.")
        return execute(sql, params, many, context)

    def middleware(request):
        with connection.execute_wrapper(guard):
            return get_response(request)

    return middleware
