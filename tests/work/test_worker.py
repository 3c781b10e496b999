"""PostgreSQL knows what work is owed: nothing that happens to Redis or a worker loses any."""

import os
import signal
import subprocess
import sys

import pytest
from django.db import connection, transaction
from redis import Redis
from rq import Callback

from metis_review.home import Home
from metis_review.servers.processes import wait_until
from metis_review.work import queues
from metis_review.work.actions import owe, owe_many
from metis_review.work.models import OwedWork
from metis_review.work.queries import outstanding
from metis_review.work.queues import JOB, queue_for, sweep

PROJECT = 0


class Workers:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        (folder / "begun").touch()

    def start(self):
        process = subprocess.Popen([sys.executable, "-m", "tests.work.worker", self.folder])
        self.processes.append(process)
        return process

    def hold(self, record):
        (self.folder / f"hold-{record}").touch()

    def release(self, record):
        (self.folder / f"hold-{record}").unlink()

    @property
    def begun(self):
        return [int(line) for line in (self.folder / "begun").read_text().split()]

    def finish(self):
        assert wait_until(lambda: not outstanding(PROJECT).exists(), 60)
        return self.begun


@pytest.fixture(autouse=True)
def workers(committed, tmp_path):
    OwedWork.objects.all().delete()
    redis().flushall()
    workers = Workers(tmp_path)
    yield workers
    for process in workers.processes:
        process.kill()
        process.wait()
    outstanding(PROJECT).delete()


def redis():
    return queue_for(background=False).connection


def waiting():
    return [job.args for job in queue_for(background=False).jobs]


def test_a_job_is_enqueued_on_commit_and_carries_only_the_id_of_its_row():
    with transaction.atomic():
        owe(PROJECT, "note", record=7)
        assert waiting() == []
    assert waiting() == [[outstanding(PROJECT).get().pk]]


def test_a_rollback_owes_and_enqueues_nothing():
    with transaction.atomic():
        owe(PROJECT, "note", record=7)
        transaction.set_rollback(True)
    assert (outstanding(PROJECT).count(), waiting()) == (0, [])


def test_work_is_owed_even_if_redis_is_down(monkeypatch, tmp_path):
    absent = queues.Queue(connection=Redis(unix_socket_path=str(tmp_path / "none"), retry=None))
    with monkeypatch.context() as patch:
        patch.setattr(queues, "queue_for", lambda background: absent)
        owe(PROJECT, "note", record=7)
    assert waiting() == []
    sweep()
    assert waiting() == [[outstanding(PROJECT).get().pk]]


def test_sweeps_pile_up_no_duplicates():
    owe_many(PROJECT, "note", [{"record": 1}, {"record": 2}])
    sweep()
    sweep()
    assert len(waiting()) == 2


def test_a_backlog_larger_than_the_queue_is_done_in_order_after_other_work(workers, monkeypatch):
    monkeypatch.setattr(queues, "WINDOW", 3)
    owe_many(PROJECT, "note", ({"record": n} for n in range(1, 21)), background=True)
    owe(PROJECT, "note", record=0)
    assert queue_for(background=True).count == 3
    workers.start()
    assert workers.finish() == list(range(21))


def test_work_survives_an_emptied_redis(workers):
    workers.hold(1)
    owe_many(PROJECT, "note", [{"record": 1}, {"record": 2}])
    workers.start()
    assert wait_until(lambda: workers.begun, 60)
    redis().flushall()
    workers.release(1)
    assert workers.finish() == [1, 2]


def test_a_job_delivered_twice_runs_once_until_its_worker_is_killed(workers):
    workers.hold(1)
    owe(PROJECT, "note", record=1)
    first = workers.start()
    assert wait_until(lambda: workers.begun, 60)
    queue_for(background=False).enqueue(JOB, outstanding(PROJECT).get().pk)
    owe(PROJECT, "note", record=2)
    workers.start()
    assert wait_until(lambda: 2 in workers.begun, 60)
    assert workers.begun == [1, 2]

    first.kill()
    first.wait()
    workers.release(1)
    assert workers.finish() == [1, 2, 1]


def test_a_worker_outlives_restarts_of_both_servers_and_stops_when_asked(workers):
    run = Home.current().run
    workers.hold(1)
    owe(PROJECT, "note", record=1)
    worker = workers.start()
    assert wait_until(lambda: workers.begun, 60)

    killed = {file: file.read_text() for file in (run / "postgres.pid", run / "redis.pid")}
    for pid in killed.values():
        os.kill(int(pid), signal.SIGKILL)
    workers.release(1)
    assert wait_until(lambda: all(file.read_text() != pid for file, pid in killed.items()), 60)
    assert wait_until((run / "ready").exists, 60)
    connection.close()
    owe(PROJECT, "note", record=2)
    assert 2 in workers.finish()

    worker.terminate()
    assert worker.wait(30) == 0


def test_a_periodic_task_runs_even_after_one_that_fails(workers):
    worker = workers.start()
    assert wait_until((workers.folder / f"periodic-{worker.pid}").exists, 60)


def test_a_function_or_callback_that_a_job_in_redis_names_is_never_called(workers, tmp_path):
    queue = queue_for(background=False)
    queue.enqueue("os.mkdir", str(tmp_path / "made"))
    queue.enqueue(JOB, 0, on_success=Callback("tests.work.worker.called_back"))
    owe(PROJECT, "note", record=7)

    workers.start()

    assert workers.finish() == [7]
    assert not (tmp_path / "made").exists()
