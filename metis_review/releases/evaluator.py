"""The worker's side of a release: it alone makes evidence, and it alone holds the signing key."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.admission.terms import Terms
from metis_review.audits.actions.auditing import conclude_audit
from metis_review.audits.findings import sample_of, scored_cases
from metis_review.audits.models import Audit
from metis_review.audits.queries import project_audits
from metis_review.database import locks
from metis_review.gold.actions.freezing import take_snapshot
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action, record
from metis_review.manifests import keys
from metis_review.manifests.key_store import KeyStore
from metis_review.manifests.statements import Exhibit, sign_manifest
from metis_review.releases import claims, dependencies, queries
from metis_review.releases.actions import deploying
from metis_review.releases.checking import ReleaseCheck, check_of, gates_of
from metis_review.releases.models import Evidence, Manifest, PlanDraft
from metis_review.releases.rehearsing import rehearse
from metis_review.releases.suite import run_suite
from metis_review.rules.gates import Gate
from metis_review.runs.models import Candidate
from metis_review.stats.intervals import Rate
from metis_review.stats.monitoring import Standing, least_share, monitor


def evaluate_regression(actor: Actor, candidate_id: int, incumbent_id: int = 0) -> None:
    candidate, incumbent = _versions(actor, candidate_id, incumbent_id)
    key = dependencies.regression_key(actor, candidate, incumbent)
    kind = Evidence.Kind.REGRESSION
    if dependencies.is_examining(actor) or dependencies.look_up(candidate, kind, key):
        return
    content = run_suite(actor, candidate, incumbent)
    # What changed while we read would be filed under a key that does not describe it.
    if key == dependencies.regression_key(Actor.system(actor.project), candidate, incumbent):
        _keep(actor, candidate, kind, key, content)


def up_to_date_gates(actor: Actor, candidate: Candidate, *, development: bool) -> tuple[Gate, ...]:
    """For the command line, which can wait for the suite where a page cannot."""
    check = check_of(actor, candidate, development=development)
    if check and check.regression is None:
        evaluate_regression(check.actor, candidate.pk, check.incumbent.pk if check.incumbent else 0)
    return gates_of(check_of(actor, candidate, development=development))


def evaluate_rehearsal(actor: Actor, candidate_id: int, incumbent_id: int = 0) -> None:
    candidate, incumbent = _versions(actor, candidate_id, incumbent_id)
    evaluate_regression(actor, candidate_id, incumbent_id)
    if draft := PlanDraft.objects.filter(project=actor.project).first():
        key = dependencies.rehearsal_key(actor, candidate, incumbent, draft.terms)
        if not dependencies.look_up(candidate, Evidence.Kind.REHEARSAL, key):
            content = rehearse(actor, candidate, incumbent, draft.terms)
            _keep(actor, candidate, Evidence.Kind.REHEARSAL, key, content)


@action
def issue_manifest(actor: Actor, nomination_id: int) -> None:
    """Checks everything again. If anything has changed since the sign-off, it signs nothing."""
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    locks.take(locks.Lock.CASES, actor.project_id)
    check = ReleaseCheck(actor, admitted.nominations(actor).get(pk=nomination_id))
    if not (check.may_be_signed and check.is_signed and check.sign_off):
        return
    key = KeyStore.current().signing_key()
    exhibits = claims.exhibits(check, take_snapshot(actor, f"Release of {check.candidate.name}"))
    envelope = sign_manifest(
        candidate=check.candidate.name,
        digest=check.candidate.config_digest,
        claims=claims.claims(check),
        evidence=[Exhibit.named(name, text.encode()) for name, text in exhibits.items()],
        key=key,
    )
    manifest = Manifest.objects.create(
        nomination=check.nomination,
        sign_off=check.sign_off,
        envelope=envelope.decode(),
        exhibits=exhibits,
        public_key=keys.write_public_keys([key.public_key()]).decode(),
        key_id=keys.key_id(key.public_key()),
    )
    record(actor, "manifest.signed", manifest, candidate=check.candidate.pk)
    deploying.put_in_use(actor, check.candidate, manifest)


def evaluate_audit(actor: Actor, labelling_id: int) -> None:
    """The monitor may be read after every label, so a breach need not wait for the last one."""
    audit = project_audits(actor).get(labelling_id=labelling_id)
    conclude_audit(actor, audit)
    releases = Manifest.objects.filter(nomination__candidate=audit.candidate, revocation=None)
    for manifest in releases.filter(created_at__lt=audit.created_at):
        audits = list(queries.audits_since(actor, manifest))
        terms = manifest.nomination.plan.terms
        plan = terms.monitoring
        reading = monitor([sample_of(each, scored_cases(each)) for each in audits], plan)
        if reading.standing is Standing.BREACHED and reading.estimate:
            reason = (
                f"Audits show it wrong on at least {reading.estimate.lower:.1%} of cases, "
                f"above the registered limit of {plan.limit:.1%}."
            )
            deploying.revoke(actor, manifest, reason, audit)
        elif reason := _too_many_serious(audits, terms):
            deploying.revoke(actor, manifest, reason, audit)
        if all(hasattr(each, "result") for each in audits):
            key = digest([manifest.pk, *(each.pk for each in audits)])
            _keep(actor, audit.candidate, Evidence.Kind.MONITORING, key, asdict(reading))


def _too_many_serious(audits: Sequence[Audit], terms: Terms) -> str:
    if not terms.serious_limit:
        return ""
    whole = (each.result for each in audits if each.by_matter and hasattr(each, "result"))
    share = least_share(
        [Rate(**each.content["serious_matters"]) for each in whole], terms.monitoring
    )
    if share <= terms.serious_limit:
        return ""
    return (
        f"An audit shows a serious failure in at least {share:.1%} of matters, "
        f"above the registered limit of {terms.serious_limit:.1%}."
    )


def _versions(actor: Actor, *ids: int) -> tuple[Candidate, Candidate | None]:
    found = Candidate.objects.filter(project=actor.project).in_bulk(ids)
    return found[ids[0]], found.get(ids[1])


@action
def _keep(
    actor: Actor, candidate: Candidate, kind: Evidence.Kind, key: str, content: dict[str, Any]
) -> None:
    evidence, is_new = Evidence.objects.get_or_create(
        {"content": content}, candidate=candidate, kind=kind.value, key=key
    )
    if is_new:
        record(actor, f"{kind}.evaluated", evidence, candidate=candidate.pk)
