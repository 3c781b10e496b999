"""Loads a candidate's evidence and puts it to the gates. Nothing here scans a project."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.admission.models import Admission, Lapse, Nomination, Scoring
from metis_review.admission.queries import Stage
from metis_review.admission.staleness import outdated_fields, uncounted_tags
from metis_review.admission.terms import Terms
from metis_review.escalations import queries as escalated
from metis_review.ledger.digests import digest
from metis_review.releases import dependencies, queries
from metis_review.releases.models import Evidence, Manifest, SignOff
from metis_review.reviews.queries import open_questions
from metis_review.rubrics.comparison import named
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric
from metis_review.rules import gate_evidence as given
from metis_review.rules import gates as rules
from metis_review.rules.gate_evidence import Tally
from metis_review.rules.gates import Finding, Gate, Result
from metis_review.runs.models import Candidate
from metis_review.stats.estimates import Estimate
from pipeline.rubric import Field

NO_PLAN = Finding(
    Result.HOLD,
    "The candidate is not nominated under a release plan.",
    "Have an attorney register a plan, then nominate the candidate.",
)
EXAMINING = Finding(Result.HOLD, "New answers are still being checked.", "Wait for the worker.")
SIGNED_ONCE = (
    "A release is signed once. Release a newer version; or have an attorney revoke this one, "
    "roll back, and register a plan under which it is admitted afresh."
)


class DevelopmentCheck:
    """Gates 1 and 2 against the version in use. It spends nothing, and is no release."""

    def __init__(self, actor: Actor, candidate: Candidate) -> None:
        self.actor = Actor.system(actor.project)  # a verdict is the same whoever asks
        self.candidate = candidate

    @cached_property
    def incumbent(self) -> Candidate | None:
        in_use = queries.incumbent(self.actor)
        return None if in_use == self.candidate else in_use

    @cached_property
    def terms(self) -> Terms:
        plan = admitted.plans(self.actor).first()
        return plan.terms if plan else Terms()

    @cached_property
    def regression(self) -> Evidence | None:
        key = dependencies.regression_key(self.actor, self.candidate, self.incumbent)
        return dependencies.look_up(self.candidate, Evidence.Kind.REGRESSION, key)

    @cached_property
    def gates(self) -> tuple[Gate, ...]:
        first, second = rules.development_check(self._evidence())
        return _with(first, *self._also_missing()), second

    @property
    def verdict(self) -> Result:
        return rules.verdict(self.gates)

    def _also_missing(self) -> list[Finding]:
        if dependencies.is_examining(self.actor) or escalated.signals_unread(self.actor.project_id):
            return [EXAMINING]
        if count := escalated.unresolved(self.candidate).count():
            step = "Bring each escalation to its end."
            return [Finding(Result.HOLD, f"Escalations: {count:,} open or left unresolved.", step)]
        return []

    def _required_questions(self) -> int:
        return open_questions(self.actor).filter(due_at__isnull=False).count()

    def _critical(self) -> Tally:
        confirmed = escalated.confirmed_critical(self.candidate).count()
        return Tally(confirmed + escalated.open_critical(self.candidate).count(), failed=confirmed)

    def _evidence(self) -> given.Evidence:
        completeness = given.Completeness(self._critical(), None, Tally(self._required_questions()))
        if self.regression is None:
            return given.Evidence(completeness)
        found, share = self.regression.content, self.terms.broken_share
        return given.Evidence(
            replace(completeness, executions=_tally(found["executions"])),
            given.Regression(
                _tally(found["gold"], share),
                _tally(found["adjacent"], share),
                _tally(found["trajectories"]),
            ),
        )


class ReleaseCheck(DevelopmentCheck):
    """Once a manifest is signed, later gold and later questions no longer bear on it."""

    def __init__(self, actor: Actor, nomination: Nomination) -> None:
        super().__init__(actor, nomination.candidate)
        self.nomination = nomination
        self.incumbent, self.terms = nomination.plan.incumbent, nomination.plan.terms
        self.manifest: Manifest | None = queries.manifest_of(nomination)
        if self.manifest:
            self.regression = self.manifest.sign_off.regression

    @cached_property
    def admission(self) -> Admission | None:
        return admitted.admissions(self.actor).filter(nomination=self.nomination).first()

    @cached_property
    def stage(self) -> Stage | None:
        return admitted.stage_of(self.admission) if self.admission else None

    @cached_property
    def scorings(self) -> list[Scoring]:
        """The first is the one that counts. A second follows a voiding."""
        return sorted(self.admission.scorings.all(), key=lambda s: s.pk) if self.admission else []

    @cached_property
    def sign_off(self) -> SignOff | None:
        return self.nomination.sign_offs.select_related("author").order_by("-id").first()

    @cached_property
    def boundaries(self) -> list[RubricVersion]:
        return queries.changed_boundaries(self.actor, self.nomination, self.manifest)

    @cached_property
    def outdated(self) -> list[Field]:
        rubric = current_rubric(self.actor).rubric
        return outdated_fields(self.admission, rubric) if self.admission else []

    @cached_property
    def subject(self) -> str:
        """A digest of all that a sign-off covers."""
        rows = [self.candidate, self.nomination.plan, self.regression, *self.scorings]
        signed = [row.digest() if row else None for row in rows]
        boundaries = [version.number for version in self.boundaries]
        return digest([*signed, [field.id for field in self.outdated], boundaries, self.stage])

    @cached_property
    def gates(self) -> tuple[Gate, ...]:
        first, second, third, fourth, fifth = rules.release_check(self._evidence())
        if obstacle := self._why_no_admission():
            fourth = replace(fourth, findings=(obstacle,))
        if self.stage is not Stage.SCORED or (obstacle and third.result is Result.PASS):
            reason = "Slices are judged on a valid sealed batch."
            third = replace(third, findings=(Finding(Result.HOLD, reason, fourth.next_step),))
        first, fifth = _with(first, *self._also_missing()), _with(fifth, *self._since_then())
        later = (third, fourth, fifth)
        return first, second, *(map(_once_signed, later) if self.manifest else later)

    @property
    def may_be_signed(self) -> bool:
        is_clear = rules.verdict(self.gates[:4]) is Result.PASS and not self._since_then()
        return is_clear and self.manifest is None

    @property
    def is_signed(self) -> bool:
        return self.sign_off is not None and self.sign_off.subject == self.subject

    @property
    def awaits_its_manifest(self) -> bool:
        """Also when the evaluator finished between our reading of the manifest and of the rest."""
        if self.manifest or not self.is_signed:
            return False
        return self.may_be_signed or queries.manifest_of(self.nomination) is not None

    @cached_property
    def admitted(self) -> given.Admission:
        scored = self.scorings[0].content if self.scorings else None
        return given.Admission(
            self.terms.margin,
            Estimate(**scored["estimate"]) if scored else None,
            is_first_release=self.incumbent is None,
            benefit=self.terms.benefit,
            is_void=self.stage is Stage.VOID,
            serious_limit=self.terms.serious_limit,
            serious=Estimate(**scored["serious"]) if scored and scored["serious"] else None,
        )

    def _evidence(self) -> given.Evidence:
        scored = self.scorings[0].content["slices"] if self.stage is Stage.SCORED else []
        slices = tuple(
            given.Slice(
                s["name"], p.limit, p.least_matters, Estimate(**s["estimate"]), p.needs_bound
            )
            for p, s in zip(self.terms.slices, scored, strict=False)
        )
        changed = len(self.boundaries)
        accountability = given.Accountability(
            subject=self.subject,
            signed_off=self.sign_off.subject if self.sign_off else "",
            manifest=self.manifest.sign_off.subject if self.manifest else "",
            boundaries=Tally(changed, passed=changed if self.is_signed else 0),
            has_rollback_plan=bool(self.terms.rollback.strip()),
        )
        known = super()._evidence()
        return replace(known, slices=slices, admission=self.admitted, accountability=accountability)

    def _also_missing(self) -> list[Finding]:
        return [] if self.manifest else super()._also_missing()

    def _required_questions(self) -> int:
        return 0 if self.manifest else super()._required_questions()

    def _critical(self) -> Tally:
        found = super()._critical()
        # On any batch and under any name: a second attempt does not unsay the first.
        scorings = Scoring.objects.filter(
            admission__project=self.actor.project,
            admission__nomination__candidate__config_digest=self.candidate.config_digest,
        )
        sealed = sum(dict(scorings.values_list("admission", "content__critical")).values())
        return replace(found, required=found.required + sealed, failed=found.failed + sealed)

    def _why_no_admission(self) -> Finding | None:
        if self.admission is None:
            return None
        if self.stage is Stage.UNDER_WAY:
            step = "The custodian sees what it waits for, under Custody."
            return Finding(Result.HOLD, "The sealed batch is being answered and labelled.", step)
        if self.stage is Stage.ABANDONED:
            return Finding(Result.HOLD, "The attempt was abandoned.", rules.FRESH_BATCH)
        if rules.admission(self.admitted).result is not Result.PASS:
            return None
        if self.outdated:
            reason = (
                f"The rubric has changed on {named(self.outdated)} since the batch was committed."
            )
            return Finding(Result.HOLD, reason, rules.FRESH_BATCH)
        graver = uncounted_tags(self.terms, self.admission.policy, self.actor.policy)
        if graver and not self.manifest:
            reason = f"The severity of {' and '.join(graver)} was raised after the commitment."
            step = f"{rules.FRESH_BATCH} Or have an admin restore the earlier severity."
            return Finding(Result.HOLD, reason, step)
        return None

    def _since_then(self) -> list[Finding]:
        if revocation := getattr(self.manifest, "revocation", None):
            return [Finding(Result.FAIL, f"It was revoked. {revocation.reason}", rules.REPAIR)]
        if self.manifest is None and Lapse.objects.filter(plan=self.nomination.plan).exists():
            reason = "The version that the plan compares with has been replaced or revoked."
            return [Finding(Result.HOLD, reason, "Have an attorney register a new plan.")]
        return []


def check_of(actor: Actor, candidate: Candidate, *, development: bool) -> DevelopmentCheck | None:
    """None if a release is asked about, and the candidate was never nominated."""
    if development:
        return DevelopmentCheck(actor, candidate)
    nomination = admitted.nomination_of(actor, candidate)
    return ReleaseCheck(actor, nomination) if nomination else None


def gates_of(check: DevelopmentCheck | None) -> tuple[Gate, ...]:
    if check:
        return check.gates
    return tuple(Gate(gate.name, (NO_PLAN,)) for gate in rules.release_check(given.Evidence()))


def _once_signed(gate: Gate) -> Gate:
    """Neither a fresh batch nor a new sign-off can be added to a release that has its manifest."""
    findings = (
        each._replace(next_step=SIGNED_ONCE) if each.result is Result.HOLD else each
        for each in gate.findings
    )
    return replace(gate, findings=tuple(findings))


def _with(gate: Gate, *findings: Finding) -> Gate:
    return replace(gate, findings=(*gate.findings, *findings))


def _tally(counts: Mapping[str, int], tolerated_share: float = 0) -> Tally:
    required, failed = sum(counts.values()), counts.get("broke", 0)
    passed = required - failed - counts.get("missing", 0)
    return Tally(required, passed, failed, int(round(required * tolerated_share, 6)))
