"""The custodian's work on a batch before it is spent, and after."""

import secrets
from collections.abc import Collection

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership
from metis_review.accounts.queries import team
from metis_review.admission import pool, queries
from metis_review.admission.models import Batch, BatchMatter, Retirement
from metis_review.admission.terms import MOST_MATTERS
from metis_review.audits.actions import labelling
from metis_review.audits.models import DrawnCase, Labelling
from metis_review.audits.queries import labelled_under_an_old_rule
from metis_review.database import locks
from metis_review.database.custody import custody
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.records.importing import owe_examination
from metis_review.records.models import Matter, Partition
from metis_review.records.queries import project_records
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action, Role
from metis_review.search.indexing import index_released

MOST_CASES = 50_000


@action
def form_batch(actor: Actor, matters: int, attestation: str, *, was_exposed: bool = False) -> Batch:
    """Draws sealed matters at random, so that nobody picks the ones that a candidate will meet."""
    actor.require(Action.SEAL)
    if not attestation.strip():
        raise BadInputError("Say who has seen these matters before, even if nobody has.")
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    if not 1 <= matters <= MOST_MATTERS:
        raise BadInputError(f"A batch takes from 1 to {MOST_MATTERS:,} matters.")
    seed = secrets.randbelow(10**12)
    with custody():
        drawn = pool.draw(actor.project, matters, seed)
        if len(drawn) < matters:
            raise BadInputError(
                f"Only {len(drawn):,} sealed matters are left to draw, with tied ones counted as "
                "one. Ask for fewer, or seal more when you import records."
            )
        batch = Batch.objects.create(
            project=actor.project,
            author_id=actor.user_id,
            number=queries.batches(actor).count() + 1,
            labelling=Labelling.objects.create(project=actor.project, sealed=True),
            seed=seed,
            matters=matters,
            attestation=attestation.strip(),
            was_exposed=was_exposed,
        )
        members = BatchMatter.objects.bulk_create(
            BatchMatter(project=actor.project, matter_id=matter_id, batch=batch)
            for matter_id in sorted(drawn)
        )
        bring_up_to_date(actor, batch)
    record(actor, "batch.formed", batch, [batch, *members], matters=matters, exposed=was_exposed)
    return batch


@action
def bring_up_to_date(actor: Actor, batch: Batch) -> None:
    """In custody: a case for each record and field, and no label from a rule that has changed."""
    rubric = current_rubric(actor).rubric
    records = project_records(Actor.system(actor.project))
    records = records.filter(matter__in=batch.members.values("matter"))
    if (count := records.count() * len(rubric.fields)) > MOST_CASES:
        raise BadInputError(
            f"These matters hold {count:,} cases, and a batch takes {MOST_CASES:,}. Use fewer."
        )
    unasked = {"state": DrawnCase.State.UNASKED}
    cases = (
        unasked | {"record_id": record_id, "matter_id": matter_id, "field": field.id}
        for record_id, matter_id in records.order_by("id").values_list("id", "matter_id")
        for field in rubric.fields
    )
    labelling.add_cases(actor, batch.labelling, cases)
    outdated = labelled_under_an_old_rule(actor, batch.labelling)
    labelling.ask_again(batch.labelling.cases.filter(outdated))


def eligible_reviewers(actor: Actor) -> list[Membership]:
    members = (member for member in team(actor.project) if Role.DEVELOPER not in member.roles)
    return [member for member in members if Actor.person(member).judges]


@action
def assign(actor: Actor, batch: Batch, user_ids: Collection[int], *, ask_now: bool = False) -> None:
    """Without `ask_now` they wait for the commitment, when the plan says which cases to label."""
    actor.require(Action.SEAL)
    if not set(user_ids) <= {member.user_id for member in eligible_reviewers(actor)}:
        raise BadInputError("Only people who judge, and are no developers, may label a batch.")
    batch.labelling.reviewers = sorted(user_ids)
    batch.labelling.save(update_fields=["reviewers"])
    if ask_now:
        with custody():
            labelling.ask(batch.labelling.cases.all())
    record(actor, "batch.assigned", batch, [], reviewers=sorted(user_ids))


@action
def withdraw(actor: Actor, batch: Batch) -> None:
    """It spends no attempt. Its matters stay sealed, can be purged, and are never drawn again.

    Were they put back, a custodian could draw until the labels or the matters suited someone.
    """
    actor.require(Action.SEAL)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    if not queries.batches(actor).filter(pk=batch.pk, admission=None, labelling__closed=False):
        raise BadInputError("This batch has already been committed, withdrawn or retired.")
    labelling.set_closed(batch.labelling, closed=True)
    record(actor, "batch.withdrawn", batch, [])


@action
def retire(actor: Actor, batch: Batch) -> Retirement:
    """Its matters and their ties become development data for good, and its labels gold."""
    actor.require(Action.SEAL)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    if Retirement.objects.filter(batch=batch).exists():
        raise BadInputError("This batch has already been retired.")
    admission = queries.admissions(actor).filter(batch=batch).first()
    if admission and not Labelling.objects.get(pk=batch.labelling_id).closed:
        raise BadInputError("Its admission is not over. Let it be scored, or abandon it, first.")
    labelling.set_closed(batch.labelling, closed=True)
    with custody():
        released = pool.leaving_with(batch)
        Matter.objects.filter(pk__in=released).update(partition=Partition.DEVELOPMENT)
    index_released(actor, released)
    gold = labelling.keep_as_gold(actor, batch.labelling, f"Sealed batch {batch.number}")
    owe_examination(actor, set(batch.labelling.cases.values_list("record", flat=True)))
    retirement = Retirement.objects.create(
        project=actor.project, author_id=actor.user_id, batch=batch, gold=gold
    )
    record(actor, "batch.retired", batch, [retirement], gold=gold)
    return retirement
