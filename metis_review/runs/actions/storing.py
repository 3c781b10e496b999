from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_UP, Decimal

from django.db.models import F, Max
from django.db.models.functions import Least

from metis_review.accounts.actor import Actor
from metis_review.ledger.recording import action, record
from metis_review.runs.models import Attempt, Preference, Run
from metis_review.runs.queries import result_of
from metis_review.runs.tasks import Finished
from metis_review.work.actions import owe

SMALLEST_SUM = Decimal("1e-8")


@action
def store_results(actor: Actor, run: Run, results: Sequence[Finished]) -> None:
    """The caller has claimed these records, so no other run is adding to them."""
    cases = sum(result.cases for result in results)
    rows = [row for result in results for row in result.rows]
    if not run.sealed:  # this table has no row policy. Only one job at a time has the run.
        run.results = dict(Counter(run.results) + Counter(map(result_of, rows)))
    done = Least(F("done") + cases, F("total"))
    Run.objects.filter(pk=run.pk).update(done=done, results=run.results)
    if not rows:
        return
    record_ids = sorted({row.record_id for row in rows})
    _number(run, [row for row in rows if isinstance(row, Attempt)], record_ids)
    kind = type(rows[0])
    kind.objects.bulk_create(rows)  # type: ignore[arg-type]
    if not run.sealed and kind is not Preference:
        owe(actor.project_id, "examine", background=run.is_bulk, record_ids=record_ids)
    record(actor, f"{kind.__name__.lower()}s.stored", run, rows, stored=len(rows))


def _number(run: Run, attempts: Sequence[Attempt], record_ids: Sequence[int]) -> None:
    if not attempts:
        return
    earlier = Attempt.objects.filter(candidate_id=run.candidate_id, record__in=record_ids)
    by_case = earlier.values_list("record", "field").annotate(last=Max("repeat"))
    last = {(record_id, field): repeat for record_id, field, repeat in by_case}
    for attempt in attempts:
        attempt.repeat = last[attempt.case_key] = last.get(attempt.case_key, 0) + 1


@action
def note_spending(run: Run, spent: Decimal, pledged: Decimal, lost: Decimal) -> None:
    """Like progress, this is status and not evidence, so the ledger has no entry for it."""
    pledged = min(pledged, max(run.budget - spent - lost, Decimal(0)))
    sums = {"spent": spent, "pledged": pledged, "lost": lost}
    rounded = {name: value.quantize(SMALLEST_SUM, ROUND_UP) for name, value in sums.items()}
    Run.objects.filter(pk=run.pk).update(**rounded)
