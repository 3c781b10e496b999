from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from metis_review.errors import BadInputError
from metis_review.logs import Formatter
from metis_review.work.actions import cancel, owe, retry
from metis_review.work.models import OwedWork
from metis_review.work.performing import MOST_TRIES, made_progress, perform
from metis_review.work.queries import failed, outstanding

PROJECT = 0


@pytest.fixture
def work(db):
    owe(PROJECT, "check", run=3, records=[1, 2])
    return outstanding(PROJECT).get()


def raising(error):
    def handler(project_id, **ids):
        raise error

    return {"check": handler}


def exhaust(work, handlers):
    for _ in range(MOST_TRIES):
        outstanding(PROJECT).update(due_at=timezone.now() - timedelta(minutes=1))
        perform(work.pk, handlers)


def test_a_handler_gets_its_ids_once_and_the_row_is_deleted(work):
    calls = []
    handlers = {"check": lambda project_id, **ids: calls.append((project_id, ids))}
    perform(work.pk, handlers)
    perform(work.pk, handlers)
    assert calls == [(PROJECT, {"run": 3, "records": [1, 2]})]
    assert not OwedWork.objects.filter(pk=work.pk).exists()


def test_work_that_lost_its_locks_with_its_connection_writes_nothing_more(committed):
    owe(PROJECT, "outlives")

    def outlives(project_id):
        with suppress(OperationalError), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT 1")
            connection.connection.close()
        owe(PROJECT, "written without the lock")

    perform(outstanding(PROJECT).get().pk, {"outlives": outlives})
    left = [(work.kind, work.error) for work in outstanding(PROJECT)]
    cancel(PROJECT, "outlives")
    assert left == [("outlives", "OperationalError")]


def test_work_that_raised_waits_before_its_next_try(work):
    perform(work.pk, raising(ValueError()))
    perform(work.pk, raising(ValueError()))
    assert outstanding(PROJECT).get().tries == 1


def test_work_that_keeps_failing_is_kept_with_its_error_but_not_the_message(work, caplog):
    quoted = "blue heron"
    caplog.handler.setFormatter(Formatter())
    exhaust(work, raising(ValueError(quoted)))
    assert failed(PROJECT).get().error == "ValueError"
    assert not outstanding(PROJECT).exists()
    assert "ValueError" in caplog.text
    assert quoted not in caplog.text


def test_a_message_written_for_people_is_kept_without_what_it_quotes(work):
    exhaust(work, raising(BadInputError("Remove “blue” heron” from the file.")))
    assert failed(PROJECT).get().error == "BadInputError: Remove “…” from the file."


def test_work_that_keeps_killing_its_worker_is_given_up(work):
    for _ in range(MOST_TRIES):
        with pytest.raises(SystemExit):
            perform(work.pk, raising(SystemExit()))
    perform(work.pk, raising(SystemExit()))
    assert "worker stopped" in failed(PROJECT).get().error


def test_failed_work_can_be_retried(work):
    exhaust(work, raising(ValueError()))
    assert retry(PROJECT) == 1
    perform(work.pk, {"check": lambda project_id, **ids: None})
    assert not OwedWork.objects.filter(pk=work.pk).exists()


def test_cancelling_drops_only_the_work_that_matches(work):
    owe(PROJECT, "check", run=4)
    owe(PROJECT, "other", run=3)
    owe(PROJECT - 1, "check", run=3)
    cancel(PROJECT, "check", run=3)
    left = outstanding(PROJECT).order_by("pk").values_list("kind", "ids")
    assert list(left) == [("check", {"run": 4}), ("other", {"run": 3})]
    assert outstanding(PROJECT - 1).exists()


def test_long_work_is_never_given_up_while_it_gets_further(work):
    def stores_a_part_and_dies(project_id, **ids):
        made_progress()
        raise SystemExit

    for _ in range(MOST_TRIES + 2):
        with pytest.raises(SystemExit):
            perform(work.pk, {"check": stores_a_part_and_dies})

    assert outstanding(PROJECT).get().tries == 1


def test_tries_from_before_the_database_restarted_do_not_count(work):
    outstanding(PROJECT).update(tries=MOST_TRIES, tried_at=timezone.now() - timedelta(days=1))

    perform(work.pk, {"check": lambda project_id, **ids: None})

    assert not OwedWork.objects.filter(pk=work.pk).exists()
