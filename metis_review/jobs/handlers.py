"""What the worker does. Everything here must be safe to run twice."""

from collections.abc import Callable
from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Project
from metis_review.accounts.own_sessions import clear_ended_sessions
from metis_review.administration.digest import send_digests
from metis_review.administration.verifying import check_chain, keep_checkpoint
from metis_review.admission.evaluator import evaluate_batch
from metis_review.audits.actions.auditing import draw_audit
from metis_review.escalations.actions.waking import wake_the_quiet
from metis_review.intake import processing
from metis_review.records.importing import records_per_job
from metis_review.releases import evaluator
from metis_review.releases.webhook import deliver_notice
from metis_review.reports.counts import keep_counts
from metis_review.reports.figures import count_figures
from metis_review.retention.purging import purge
from metis_review.runs.actions.running import count_run
from metis_review.runs.execution import advance_run
from metis_review.search.indexing import index_matters, index_new, index_new_decisions
from metis_review.study.running import run_study
from metis_review.trials.conducting import conduct
from metis_review.work.performing import taking_along
from metis_review.workflows.announcing import announce_holds
from metis_review.workflows.asking import ask_expired_again
from metis_review.workflows.boundaries import review_again
from metis_review.workflows.escalating.passes import escalate
from metis_review.workflows.examination import examine
from metis_review.workflows.reordering import reorder


def _as_system(work: Callable[..., None]) -> Callable[..., None]:
    def handler(project_id: int, **ids: Any) -> None:
        work(Actor.system(Project.objects.get(pk=project_id)), **ids)

    return handler


def _examine_together(actor: Actor, record_ids: list[int]) -> None:
    """A run owes this for every few answers, and one record costs nearly as much as many."""
    with taking_along("record_ids", record_ids, records_per_job(actor)) as together:
        examine(actor, sorted(together))


# By kind of owed work. Each is called as `handler(project_id, **ids)`, outside any transaction.
HANDLERS: dict[str, Callable[..., None]] = {
    "check_chain": _as_system(check_chain),
    "count_figures": _as_system(count_figures),
    "count_run": _as_system(count_run),
    "deliver_notice": _as_system(deliver_notice),
    "draw_audit": _as_system(draw_audit),
    "escalate": _as_system(escalate),
    "evaluate_audit": _as_system(evaluator.evaluate_audit),
    "evaluate_batch": _as_system(evaluate_batch),
    "evaluate_regression": _as_system(evaluator.evaluate_regression),
    "evaluate_rehearsal": _as_system(evaluator.evaluate_rehearsal),
    "examine": _as_system(_examine_together),
    "import": processing.import_upload,
    "survey": processing.survey_upload,
    "index": _as_system(index_new),
    "index_matters": _as_system(index_matters),
    "reorder": _as_system(reorder),
    "study": _as_system(run_study),
    "conduct_trial": _as_system(conduct),
    "issue_manifest": _as_system(evaluator.issue_manifest),
    "purge": _as_system(purge),
    "review_again": _as_system(review_again),
    "run": _as_system(advance_run),
}

# These can take minutes, so the worker goes on with other work meanwhile.
LENGTHY = {
    "review_again",
    "check_chain",
    "conduct_trial",
    "count_figures",
    "count_run",
    "deliver_notice",
    "draw_audit",
    "evaluate_batch",
    "evaluate_regression",
    "evaluate_rehearsal",
    "escalate",
    "import",
    "purge",
    "run",
    "study",
    "survey",
}

# Each is called about once a minute.
PERIODIC: list[Callable[[], None]] = [
    send_digests,
    keep_checkpoint,
    clear_ended_sessions,
    ask_expired_again,
    wake_the_quiet,
    processing.clear_abandoned,
    index_new_decisions,
    announce_holds,
    keep_counts,
]
