"""Which version is in use. Deploying it is the team's job; this is the record that they follow."""

from metis_review.accounts.actor import Actor
from metis_review.admission.models import Lapse
from metis_review.admission.queries import plans
from metis_review.audits.models import Audit
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.recording import action, record
from metis_review.releases import queries, webhook
from metis_review.releases.models import Incumbency, Manifest, Revocation
from metis_review.rules.authority import Action
from metis_review.runs.models import Candidate


@action
def declare_incumbent(actor: Actor, candidate: Candidate) -> None:
    """An agent that is already in use. It is marked, for good, as never admitted."""
    actor.require(Action.RELEASE)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    in_use = queries.incumbencies(actor).first()
    if in_use and in_use.manifest:
        raise BadInputError("A released version is in use. Only another release can replace it.")
    if Revocation.objects.filter(manifest__nomination__candidate=candidate).exists():
        raise BadInputError(f"“{candidate.name}” was revoked. It needs a fresh admission.")
    put_in_use(actor, candidate)


@action
def revoke(actor: Actor, manifest: Manifest, reason: str, audit: Audit | None = None) -> None:
    actor.require(Action.RELEASE)
    if not reason.strip():
        raise BadInputError("Say why the release is revoked.")
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    details = {"project": actor.project, "author_id": actor.user_id, "audit": audit}
    revocation, is_new = Revocation.objects.get_or_create(
        details | {"reason": reason.strip()}, manifest=manifest
    )
    if is_new:
        candidate = manifest.nomination.candidate
        said = {"candidate": candidate.name, "digest": candidate.config_digest}
        said |= {"event": "revocation", "by": "audit" if audit else "attorney"}
        webhook.announce(actor, f"revocation {revocation.pk}", said)
        record(actor, "release.revoked", revocation, candidate=candidate.pk)
        if candidate == queries.incumbent(actor):
            _end_plans(actor)


@action
def roll_back(actor: Actor) -> Candidate | None:
    """To the latest earlier version that was never revoked, or to none."""
    actor.require(Action.RELEASE)
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    history = list(queries.incumbencies(actor))
    if not history or not history[0].is_revoked:
        raise BadInputError("The version in use has not been revoked. Revoke it first.")
    revoked = {each.candidate_id for each in history if each.is_revoked}
    earlier = next((each for each in history if each.candidate_id not in revoked), Incumbency())
    put_in_use(actor, earlier.candidate, earlier.manifest, is_rollback=True)
    return earlier.candidate


@action
def put_in_use(
    actor: Actor,
    candidate: Candidate | None,
    manifest: Manifest | None = None,
    *,
    is_rollback: bool = False,
) -> None:
    if candidate != queries.incumbent(actor):
        _end_plans(actor)
    in_use = Incumbency.objects.create(
        project=actor.project,
        author_id=actor.user_id,
        candidate=candidate,
        manifest=manifest,
        is_rollback=is_rollback,
    )
    what = "release.rolled_back" if is_rollback else "incumbent.set"
    record(actor, what, in_use, candidate=in_use.candidate_id, admitted=manifest is not None)


def _end_plans(actor: Actor) -> None:
    """To match a version that was replaced or revoked proves nothing."""
    for plan in plans(actor).filter(lapse=None):
        lapse = Lapse.objects.create(project=actor.project, author_id=actor.user_id, plan=plan)
        record(actor, "plan.lapsed", lapse, number=plan.number)
