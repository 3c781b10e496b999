"""The worker's side of a run. Models are called here, outside any transaction."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import cache, partial

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.home import Home
from metis_review.records.models import Record
from metis_review.runs.actions import running, storing
from metis_review.runs.destinations import check_destination
from metis_review.runs.models import Run
from metis_review.runs.planning import check_runnable
from metis_review.runs.pool import Pool
from metis_review.runs.scope import matter_records, records_of
from metis_review.runs.spending import RunBudget
from metis_review.runs.tasks import Finished, task_of
from metis_review.work import lanes
from metis_review.work.locks import key_for, try_lock
from metis_review.work.performing import made_progress
from pipeline.contracts import Document
from pipeline.environment import Environment
from pipeline.errors import UnavailableError

SECONDS_PER_JOB = 300
SECONDS_BETWEEN_CHECKS = 1
RECORDS_PER_QUERY = 200

Guard = Callable[[], AbstractContextManager[object]]


def advance_run(actor: Actor, run_id: int) -> None:
    execute(actor, run_id)


def execute(actor: Actor, run_id: int, guard: Guard = nullcontext) -> Run:
    """One job's share of a run, which is still running afterwards if there is more to do.

    Every read and write of a matter's rows, and no call to a model, is inside `guard()`:
    the evaluator passes `custody`.
    """
    runs = Run.objects.filter(project=actor.project)
    run = runs.select_related("candidate", "judge", "rubric").get(pk=run_id)
    if run.state == Run.State.RUNNING:
        if run.sealed and guard is nullcontext:
            raise RuntimeError("Outside custody a sealed run would find no records, and end.")
        try:
            check_runnable(actor, run.machine)
            _Execution(actor, run, guard).advance()
        except (UnavailableError, BadInputError) as error:
            running.hold_run(actor, run, str(error))
        run.refresh_from_db()
    return run


class _Execution:
    def __init__(self, actor: Actor, run: Run, guard: Guard) -> None:
        assert run.machine.settings
        self.actor, self.run, self.guard = actor, run, guard
        self.task = task_of(run)
        self.pool: Pool[Finished] = Pool(run.machine.settings.concurrency)
        self.budget = RunBudget(run, self.pool.ask_owner)
        self.open_once = cache(self._open)
        self.started = self.checked = time.monotonic()
        self.reached = run.reached_record_id
        self.reached_the_end = False
        self.claims: dict[int, ExitStack] = {}
        self.unstored: Counter[int] = Counter()
        self.passed_over: list[int] = []

    def advance(self) -> None:
        try:
            self.pool.work_through(self._calls(), self._store, self._go_on)
        finally:
            self.budget.close()
            for claim in self.claims.values():
                claim.close()
        left = [*self.claims, *self.passed_over]
        if self.reached_the_end and not left:
            running.finish_run(self.actor, self.run)
            return
        if self.passed_over:
            time.sleep(SECONDS_BETWEEN_CHECKS)
        running.continue_run(self.actor, self.run, min(left, default=self.reached + 1) - 1)

    def _calls(self) -> Iterator[Callable[[], Finished]]:
        ids = records_of(self.run).order_by("id").values_list("id", flat=True)
        while True:
            with self.guard():
                page = list(ids.filter(pk__gt=self.reached)[:RECORDS_PER_QUERY])
                wanting = self.task.owed(page)
            if not page:
                self.reached_the_end = True
                return
            for record_id in page:
                if record_id in wanting:
                    yield from self._calls_on(record_id)
                self.reached = record_id

    def _calls_on(self, record_id: int) -> Iterator[Callable[[], Finished]]:
        """Runs may overlap, so each claims a record first, and only then sees what is owed."""
        self.open_once()
        claim = ExitStack()
        key = key_for("run", self.run.candidate_id, self.run.judge_id, record_id)
        if not claim.enter_context(try_lock(key)):
            self.passed_over.append(record_id)
            return
        self.claims[record_id] = claim
        with self.guard():
            record = Record.objects.select_related("matter").get(pk=record_id)
            units = self.task.owed([record_id]).get(record_id, [])
        self.unstored[record_id] = len(units)
        self._release_if_stored(record_id)
        for unit in units:
            yield partial(self.task.perform, record, unit)

    def _open(self) -> None:
        home = Home.current()
        self.task.open(
            Environment(
                models=home.cache / "models",
                budget=self.budget,
                private=(home.path, home.sockets),
                matter_records=lambda document: self.pool.ask_owner(
                    partial(self._read_matter, document)
                ),
            )
        )

    def _read_matter(self, document: Document) -> list[Document]:
        with self.guard():
            return matter_records(self.run.project_id, document)

    def _store(self, results: Sequence[Finished]) -> None:
        with self.guard():
            storing.store_results(self.actor, self.run, results)
        made_progress()
        if self.run.budget:
            self.budget.save()
        for result in results:
            self.unstored[result.record_id] -= 1
            self._release_if_stored(result.record_id)

    def _release_if_stored(self, record_id: int) -> None:
        if not self.unstored[record_id]:
            del self.unstored[record_id]
            self.claims.pop(record_id).close()

    def _go_on(self) -> bool:
        now = time.monotonic()
        if lanes.closing.is_set() or now - self.started > SECONDS_PER_JOB:
            return False
        if self.run.is_bulk:
            lanes.give_way()
        if now - self.checked < SECONDS_BETWEEN_CHECKS:
            return True
        self.checked = now
        assert self.run.machine.settings
        # A fresh actor reads the policy anew: an address can be withdrawn during a run.
        check_destination(Actor.system(self.actor.project), self.run.machine.settings.destination)
        return Run.objects.filter(pk=self.run.pk, state=Run.State.RUNNING).exists()
