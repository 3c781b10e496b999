"""Committing a batch to one candidate, and what can befall the attempt afterwards."""

import secrets
from collections.abc import Collection
from decimal import Decimal

from django.db.models import Count

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.admission import pool, queries
from metis_review.admission.actions.batching import bring_up_to_date
from metis_review.admission.models import Admission, Batch, Event, Nomination, Plan
from metis_review.admission.queries import Stage
from metis_review.admission.staleness import uncounted_tags
from metis_review.audits.actions import labelling
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.actions import running
from metis_review.runs.models import Run


@action
def commit(actor: Actor, batch: Batch, nomination: Nomination) -> Admission:
    """Fixes candidate, plan, rubric, policy and sample before any sealed case is answered."""
    actor.require(Action.SEAL)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    _check_may_commit(actor, batch, nomination)
    _check_policy(actor, nomination.plan)
    admission = Admission(
        project=actor.project,
        author_id=actor.user_id,
        batch=batch,
        nomination=nomination,
        rubric=current_rubric(actor),
        policy_number=actor.in_force(PolicyVersion).number,
        seed=secrets.randbelow(10**12),
    )
    with custody():
        bring_up_to_date(actor, batch)
        _check_record_cap(batch, nomination.plan.terms.record_cap)
        cases = list(batch.labelling.cases.values_list("record", "field"))
        admission.run_ids = [
            running.start_sealed_run(actor, version, cases).pk
            for version in admission.versions
            if version.config
        ]
        if nomination.plan.terms.labelled_share == 1:
            labelling.ask(batch.labelling.cases.all())
    admission.save()
    labelling.owe_evaluation(batch.labelling)
    record(actor, "admission.committed", admission, batch=batch.pk, nomination=nomination.pk)
    return admission


def _check_may_commit(actor: Actor, batch: Batch, nomination: Nomination) -> None:
    plan = nomination.plan
    if not queries.fresh_batches(actor).filter(pk=batch.pk).exists():
        raise BadInputError(
            f"Batch {batch.number} is spent or was exposed or withdrawn: a batch serves one "
            "candidate, once. Form a fresh one."
        )
    if pool.is_entangled(batch):
        raise BadInputError(
            f"Since batch {batch.number} was drawn, one of its matters was tied to another in it "
            "or in a spent batch. Retire it, and form a fresh one."
        )
    if plan != queries.plan_in_force(actor):
        raise BadInputError(
            f"Plan {plan.number} is no longer in force: there is a newer one, or the version in "
            "use has changed. Have the candidate nominated under a plan that is."
        )
    if batch.matters < plan.terms.matters:
        raise BadInputError(
            f"The plan needs {plan.terms.matters:,} matters, and this batch has {batch.matters:,}."
        )
    if not queries.error_budget(plan).attempts_left(plan.terms.alpha):
        raise BadInputError(
            "The error budget is spent. An attorney can register a plan that declares a new one."
        )
    earlier = queries.admissions(actor).filter(nomination=nomination).first()
    if earlier and queries.stage_of(earlier) is Stage.UNDER_WAY:
        raise BadInputError(f"This candidate is being scored on batch {earlier.batch.number}.")


def _check_policy(actor: Actor, plan: Plan) -> None:
    """An admin has no legal authority, so may not narrow what an attorney's plan counts."""
    if milder := uncounted_tags(plan.terms, actor.policy, plan.policy):
        raise BadInputError(
            f"The severity of {' and '.join(milder)} was lowered after the plan was registered. "
            "Have an admin restore it, or an attorney register a new plan."
        )


def _check_record_cap(batch: Batch, cap: int | None) -> None:
    sizes = batch.labelling.cases.values("matter").annotate(records=Count("record", distinct=True))
    if cap and sizes.filter(records__gt=cap).exists():
        raise BadInputError(
            f"A matter in this batch has more records than the plan's cap of {cap:,}. "
            "An attorney can register a plan with a higher cap, or with none."
        )


@action
def resume(actor: Actor, admission: Admission, budget: Decimal | None = None) -> None:
    actor.require(Action.SEAL)
    for run in Run.objects.filter(pk__in=admission.run_ids, state=Run.State.HELD):
        running.resume_run(actor, run, budget)
    labelling.owe_evaluation(admission.batch.labelling)


@action
def close_labelling(actor: Actor, admission: Admission) -> None:
    """Has it scored as it stands. Whatever is missing counts against the candidate."""
    _end(actor, admission, Event.Kind.CLOSED, "", (Stage.UNDER_WAY, Stage.VOID))
    labelling.owe_evaluation(admission.batch.labelling)


@action
def abandon(actor: Actor, admission: Admission, reason: str) -> None:
    _end(actor, admission, Event.Kind.ABANDONED, reason, (Stage.UNDER_WAY,))


@action
def void(actor: Actor, admission: Admission, reason: str, fields: Collection[str] = ()) -> None:
    """Whole fields are labelled again, so nobody can pick the cases that favour one side."""
    _check_stage(actor, admission, (Stage.SCORED,))
    # A retired batch's labels are gold, which nobody is blind to. They are questioned there.
    if queries.batches(actor).filter(pk=admission.batch_id, retirement=None).exists():
        labelling.set_closed(admission.batch.labelling, closed=False)
        cases = admission.batch.labelling.cases
        with custody():
            labelling.ask_again(cases.filter(field__in=fields) if fields else cases.all())
    note(actor, admission, Event.Kind.VOIDED, reason)


@action
def note(actor: Actor, admission: Admission, kind: Event.Kind, reason: str = "") -> None:
    event = Event.objects.create(
        project=actor.project,
        author_id=actor.user_id,
        admission=admission,
        kind=kind.value,
        reason=reason,
    )
    record(actor, f"admission.{kind}", admission, [event])


def _end(
    actor: Actor, admission: Admission, kind: Event.Kind, reason: str, stages: Collection[Stage]
) -> None:
    _check_stage(actor, admission, stages)
    for run in Run.objects.filter(pk__in=admission.run_ids):
        running.cancel_run(actor, run)
    labelling.set_closed(admission.batch.labelling, closed=True)
    note(actor, admission, kind, reason)


def _check_stage(actor: Actor, admission: Admission, stages: Collection[Stage]) -> None:
    actor.require(Action.SEAL)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    stage = queries.stage_of(queries.admissions(actor).get(pk=admission.pk))
    if stage not in stages:
        raise BadInputError(f"That cannot be done now: this attempt is {stage}.")
