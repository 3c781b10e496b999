from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.admission.comparison import spelled_out
from metis_review.admission.models import Budget, Nomination, Plan
from metis_review.admission.terms import Terms
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.releases import queries
from metis_review.releases.models import Evidence, PlanDraft
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate
from metis_review.work.actions import owe
from metis_review.work.queries import outstanding

USUAL_BUDGET = 0.15


@action
def draft_plan(actor: Actor, terms: Terms, new_budget: float | None = None) -> PlanDraft:
    _require_a_part_in_releases(actor)
    if not terms.slices:
        raise BadInputError("A plan needs at least one slice, or its third gate could never pass.")
    rubric = current_rubric(actor).rubric
    slices = tuple(
        part.model_copy(update={"value": field_named(rubric, part.value).id})
        if part.by == "field" and part.value
        else part
        for part in terms.slices
    )
    if new_budget is None and not admitted.plans(actor).exists():
        new_budget = max(USUAL_BUDGET, terms.alpha)
    if new_budget is not None and not terms.alpha <= new_budget <= 0.5:
        raise BadInputError("An error budget covers at least one attempt, and is at most 50%.")
    content = terms.model_copy(update={"slices": slices}).model_dump(mode="json")
    draft, _ = PlanDraft.objects.update_or_create(
        {"content": content, "new_budget": new_budget}, project=actor.project
    )
    record(actor, "plan.drafted", actor.project)
    return draft


@action
def register_plan(actor: Actor, draft_digest: str) -> Plan:
    """Freezes the draft that the attorney was shown, against the version now in use."""
    actor.require(Action.RELEASE)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    draft = PlanDraft.objects.filter(project=actor.project).first()
    if draft is None or draft.digest != draft_digest:
        raise BadInputError("The draft has changed or been registered since. Read it again.")
    if (in_use := queries.incumbencies(actor).first()) and in_use.is_revoked:
        raise BadInputError(
            "The version in use was revoked, so it is no standard. Roll it back under Releases."
        )
    by = {"project": actor.project, "author_id": actor.reviewer.user_id}
    earlier = admitted.plans(actor).first()
    budget = earlier.budget if earlier else None
    if budget is None or draft.new_budget:
        budget = Budget.objects.create(**by, total=draft.new_budget or USUAL_BUDGET)
        record(actor, "error_budget.declared", budget)
    plan = Plan.objects.create(
        **by,
        number=earlier.number + 1 if earlier else 1,
        content=spelled_out(draft.terms, current_rubric(actor).rubric).model_dump(mode="json"),
        incumbent=queries.incumbent(actor),
        budget=budget,
    )
    draft.delete()
    record(actor, "plan.registered", plan, number=plan.number)
    return plan


@action
def nominate(actor: Actor, candidate: Candidate) -> Nomination:
    _require_a_part_in_releases(actor)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    plan = admitted.plan_in_force(actor)
    if plan is None:
        raise BadInputError(
            "No plan is registered against the version now in use. Have an attorney register one."
        )
    if candidate == plan.incumbent:
        raise BadInputError(f"“{candidate.name}” is the version in use. Nominate another.")
    nomination, is_new = Nomination.objects.get_or_create(
        {"author_id": actor.user_id}, project=actor.project, plan=plan, candidate=candidate
    )
    if is_new:
        record(actor, "candidate.nominated", nomination, candidate=candidate.pk, plan=plan.pk)
    ask_evaluator(actor, Evidence.Kind.REGRESSION, candidate, plan.incumbent)
    return nomination


@action
def ask_evaluator(
    actor: Actor, kind: Evidence.Kind, candidate: Candidate, incumbent: Candidate | None
) -> None:
    """Anyone who may read a check may have it brought up to date. It decides nothing."""
    ids = {"candidate_id": candidate.pk, "incumbent_id": incumbent.pk if incumbent else 0}
    if not outstanding(actor.project_id).filter(kind=f"evaluate_{kind}", ids=ids).exists():
        owe(actor.project_id, f"evaluate_{kind}", background=True, **ids)


def _require_a_part_in_releases(actor: Actor) -> None:
    if not actor.may(Action.RELEASE):
        actor.require(Action.RUN)
