"""What Home says of audits, custody and releases."""

from collections.abc import Iterator

from django.template.defaultfilters import pluralize

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.admission.models import Event, Nomination
from metis_review.admission.staleness import outdated_fields
from metis_review.audits import queries as audits
from metis_review.audits.models import Labelling
from metis_review.pages.gate import url_for, url_when_shown
from metis_review.pages.steps import Step
from metis_review.releases import queries
from metis_review.releases.checking import ReleaseCheck
from metis_review.releases.models import Manifest, PlanDraft
from metis_review.reviews.queries import MOST_WAITING, open_questions
from metis_review.rubrics.comparison import named
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.models import Run

# Its cause, what is blocked, the remedy, the authority to lift it, and where.
Blocked = tuple[str, str, str, Action, str]


def blocked(actor: Actor) -> Iterator[Blocked]:
    in_use = queries.incumbencies(actor).first()
    if in_use and in_use.candidate and in_use.is_revoked:
        what = f"The release of {in_use.candidate.name} is revoked, and it is still in use."
        yield (
            "release revoked",
            what,
            "Roll it back.",
            Action.RELEASE,
            url_when_shown(actor, "releases"),
        )
    elif in_use and in_use.manifest:
        yield from undermined(actor, in_use.manifest)
    plan = waiting.plan if (waiting := _awaiting_a_batch(actor)) else None
    if plan and not admitted.error_budget(plan).attempts_left(plan.terms.alpha):
        what, remedy = (
            "The error budget covers no more attempts.",
            "Register a plan with a new one.",
        )
        yield "budget spent", what, remedy, Action.RELEASE, url_when_shown(actor, "plan")
    yield from _unlabelled(actor)
    yield from _unanswered(actor)


def undermined(actor: Actor, manifest: Manifest) -> Iterator[Blocked]:
    latest = manifest.nomination.admissions.latest("id")
    url = url_when_shown(actor, "release", manifest.nomination_id)
    if admitted.has_happened(latest, Event.Kind.VOIDED):
        what = "A label defect voided the comparison on which the version in use was released."
        yield "release void", what, "Revoke it, or release a newer version.", Action.RELEASE, url
    elif outdated := outdated_fields(latest, current_rubric(actor).rubric):
        what = (
            f"The release of {manifest.nomination.candidate.name} is on hold: the rubric has "
            f"changed on {named(outdated)} since its sealed batch was committed."
        )
        remedy = "Restore the wording, or release a newer version on a fresh sealed batch."
        url = url_when_shown(actor, "rubric_version", latest.rubric.number)
        yield "rubric changed", what, remedy, Action.RELEASE, url


def _unlabelled(actor: Actor) -> Iterator[Blocked]:
    under_way = Labelling.objects.filter(project=actor.project, closed=False)
    for work in under_way.select_related("audit", "batch"):
        if not (count := audits.count_stranded(actor, work)):
            continue
        what = f"Nobody may label {count:,} case{pluralize(count)} of"
        if work.sealed:
            what, remedy = f"{what} sealed batch {work.batch.number}.", "Assign more reviewers."
            where = Action.SEAL, url_when_shown(actor, "sealed_batch", work.batch.pk)
        elif work.is_for_trial:
            what, remedy = f"{what} trial {work.trial.pk}.", "Close its audit, with those unknown."
            where = Action.AUDIT, url_when_shown(actor, "trial", work.trial.pk)
        else:
            what = f"{what} audit {work.audit.pk}."
            remedy = "Bring in a reviewer who has seen no answer to them, or close the audit."
            where = Action.AUDIT, url_when_shown(actor, "audit", work.audit.pk)
        yield "no qualified reviewer", what, remedy, *where


def _unanswered(actor: Actor) -> Iterator[Blocked]:
    for admission in admitted.admissions(actor).filter(batch__labelling__closed=False):
        batch, url = admission.batch, url_when_shown(actor, "sealed_batch", admission.batch_id)
        if Run.objects.filter(pk__in=admission.run_ids, state=Run.State.HELD).exists():
            what = f"The run on sealed batch {batch.number} has stopped."
            yield "run held", what, "See why, and resume it.", Action.SEAL, url
        if not admitted.has_happened(admission, Event.Kind.VOIDED):
            for version, count in admitted.answers_awaited(admission):
                what = f"Sealed batch {batch.number} awaits {count:,} answers from {version.name}."
                remedy = "Export its records, and import the answers."
                yield "outputs awaited", what, remedy, Action.SEAL, url


def labelling_steps(actor: Actor) -> Iterator[Step]:
    if count := audits.count_waiting(actor):
        yield Step(
            f"{count}{'+' * (count >= MOST_WAITING)} drawn question{pluralize(count)}",
            "For an audit or a release. Answer blind; nothing is revealed afterwards.",
            "Answer",
            url_for(actor, "drawn"),
        )


def custody_steps(actor: Actor) -> Iterator[Step]:
    if nomination := _awaiting_a_batch(actor):
        name = nomination.candidate.name
        why = "Commit a fresh sealed batch to it, once its development check passes."
        yield Step(
            f"{name} is nominated for release", why, "Open custody", url_for(actor, "custody")
        )


def release_steps(actor: Actor) -> Iterator[Step]:
    if PlanDraft.objects.filter(project=actor.project).exists():
        why = "Rehearse it, then register it. No candidate can be nominated under a draft."
        yield Step("A release plan is drafted", why, "Read it", url_for(actor, "plan"))
    scored = admitted.nominations(actor).filter(manifest=None, admissions__scorings__isnull=False)
    nomination = scored.first()
    # One required question is enough to hold the first gate, which would count them all.
    required = open_questions(Actor.system(actor.project)).filter(due_at__isnull=False)
    if nomination and not required.exists() and ReleaseCheck(actor, nomination).may_be_signed:
        what = f"{nomination.candidate.name} has passed four gates"
        why = "The fifth is your sign-off."
        yield Step(what, why, "Read and sign", url_for(actor, "release", nomination.pk))


def audit_steps(actor: Actor) -> Iterator[Step]:
    in_use = queries.incumbencies(actor).first()
    if in_use and in_use.candidate and not in_use.is_revoked:
        audited = audits.project_audits(actor).filter(candidate=in_use.candidate)
        if not audited.exists():
            what = f"{in_use.candidate.name} is in use, and has never been audited"
            why = "Only a random sample of live traffic gives its error rate."
            url = url_for(actor, "audits", candidate=in_use.candidate_id)
            yield Step(what, why, "Draw an audit", url)


def _awaiting_a_batch(actor: Actor) -> Nomination | None:
    plan = admitted.plan_in_force(actor)
    return admitted.nominations(actor).filter(plan=plan, admissions=None).first() if plan else None
