"""What people do to a trial. The worker does the rest."""

import secrets
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Membership, PolicyVersion
from metis_review.audits.actions.labelling import owe_evaluation
from metis_review.audits.models import Labelling
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.gold.queries import last_version_id
from metis_review.ledger.recording import action, record
from metis_review.reviews.models import Slot
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate
from metis_review.trials import queries
from metis_review.trials.models import ENDED, Progress, Stage, Trial, TrialCase
from metis_review.trials.protocol import Protocol
from metis_review.work.models import OwedWork

# Postponements, and cases that the ordinary queue lets go, also change what can be asked.
LOOK_AGAIN_AFTER = timedelta(minutes=2)


@action
def register_trial(actor: Actor, candidate: Candidate, protocol: Protocol) -> Trial:
    """Nobody chooses the seed, so nobody can choose an arm's matters or the panel's sample."""
    actor.require(Action.AUDIT)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    if other := queries.project_trials(actor).exclude(progress__stage__in=ENDED).first():
        raise BadInputError(f"Trial {other.pk} is under way. Let it end, or abandon it.")
    if not set(protocol.people) <= {member.user_id for member in queries.able_to_serve(actor)}:
        raise BadInputError(
            "Reviewers and the panel must be free to answer any question up to high severity, "
            "and none may be a developer."
        )
    trial = Trial.objects.create(
        project=actor.project,
        author_id=actor.reviewer.user_id,
        candidate=candidate,
        rubric=current_rubric(actor),
        policy=actor.in_force(PolicyVersion),
        labelling=Labelling.objects.create(project=actor.project, reviewers=list(protocol.panel)),
        content=protocol.model_dump(mode="json"),
        seed=secrets.randbelow(10**12),
        last_gold_id=last_version_id(actor),
    )
    Progress.objects.create(trial=trial)
    Membership.objects.filter(project=actor.project, user__in=protocol.people).update(in_trial=True)
    owe_evaluation(trial.labelling)
    record(actor, "trial.registered", trial, candidate=candidate.pk)
    return trial


@action
def cut_short(actor: Actor, trial: Trial, stage: Stage) -> None:
    """Ends the review, or the audit, as it stands. Sent twice, it does not end the next stage."""
    actor.require(Action.AUDIT)
    progress = queries.locked_progress(trial)
    if progress.stage == stage and stage not in progress.cut_short:
        progress.cut_short.append(stage.value)
        progress.save()
        owe_evaluation(trial.labelling)
        record(actor, "trial.cut_short", trial, [], audit=stage == Stage.AUDITING)


@action
def abandon_trial(actor: Actor, trial: Trial, reason: str) -> None:
    """It stays on the list, so that no result can be dropped unseen."""
    actor.require(Action.AUDIT)
    if not reason.strip():
        raise BadInputError("Say why the trial is abandoned.")
    progress = queries.locked_progress(trial)
    if not progress.has_ended and not progress.abandoned_because:
        progress.abandoned_because = reason
        progress.save()
        owe_evaluation(trial.labelling)
        record(actor, "trial.abandoned", trial, [])


@action
def owe_trial_passes() -> None:
    """The worker watches for answers, so that giving one costs a reviewer nothing more."""
    owed = OwedWork.objects.filter(project_id=OuterRef("trial__project"), kind="conduct_trial")
    left_the_queue = TrialCase.objects.filter(
        ~Exists(Slot.objects.filter(question=OuterRef("question"))),
        trial=OuterRef("trial"),
        question__isnull=False,
        judgment=None,
    )
    behind = Progress.objects.filter(
        Exists(left_the_queue) | Q(at__lt=timezone.now() - LOOK_AGAIN_AFTER),
        ~Exists(owed),
        stage=Stage.REVIEWING,
    )
    for progress in behind.select_for_update(skip_locked=True, of=["self"]):
        owe_evaluation(progress.trial.labelling)
