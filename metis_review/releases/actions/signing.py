from metis_review.accounts.actor import Actor
from metis_review.admission.models import Nomination
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.releases.checking import ReleaseCheck
from metis_review.releases.models import SignOff
from metis_review.rules.authority import Action
from metis_review.work.actions import owe
from metis_review.work.models import OwedWork


@action
def sign_off(actor: Actor, nomination: Nomination, subject: str) -> SignOff:
    """`subject` is the digest of what the attorney was shown. Its view re-authenticates them."""
    actor.require(Action.RELEASE)
    author_id = actor.reviewer.user_id
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    check = ReleaseCheck(actor, nomination)
    if check.subject != subject:
        raise BadInputError("Something has changed since you read this release. Read it again.")
    if not check.may_be_signed or check.regression is None:
        raise BadInputError("A release is signed once, and only when its first four gates pass.")
    signed = SignOff.objects.create(
        project=actor.project,
        author_id=author_id,
        nomination=nomination,
        subject=subject,
        regression=check.regression,
        authority=actor.authority,
    )
    ask_for_manifest(actor, nomination)
    record(actor, "release.signed_off", signed, candidate=nomination.candidate_id)
    return signed


@action
def ask_for_manifest(actor: Actor, nomination: Nomination) -> None:
    """It may be asked for again, as the evaluator signs nothing while a gate holds."""
    ids = {"nomination_id": nomination.pk}
    if not OwedWork.objects.filter(
        project_id=actor.project_id, kind="issue_manifest", ids=ids
    ).exists():
        owe(actor.project_id, "issue_manifest", nomination_id=nomination.pk)
