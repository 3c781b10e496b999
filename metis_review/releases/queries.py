from operator import attrgetter

from django.db.models import Q, QuerySet
from more_itertools import unique_everseen

from metis_review.accounts.actor import Actor
from metis_review.admission import queries as admitted
from metis_review.admission.models import Admission, Nomination
from metis_review.admission.queries import Stage
from metis_review.admission.staleness import outdated_fields
from metis_review.audits.models import Audit
from metis_review.audits.queries import project_audits
from metis_review.releases.models import Incumbency, Manifest
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.models import Candidate
from pipeline.rubric import Rubric


def incumbencies(actor: Actor) -> QuerySet[Incumbency]:
    """Newest first."""
    rows = Incumbency.objects.filter(project=actor.project).order_by("-id")
    related = rows.select_related("candidate", "manifest__revocation", "manifest__nomination__plan")
    return related.defer("manifest__envelope", "manifest__exhibits")


def incumbent(actor: Actor) -> Candidate | None:
    in_use = incumbencies(actor).first()
    return in_use.candidate if in_use else None


def replaced_versions(actor: Actor) -> list[int]:
    """Those that were in use before a release that still stands. Nothing waits on them."""
    in_use, earlier = incumbencies(actor).first(), incumbencies(actor).exclude(candidate=None)
    if in_use and in_use.manifest and not in_use.is_rollback and not in_use.is_revoked:
        return list(earlier.exclude(candidate=in_use.candidate).values_list("candidate", flat=True))
    return []


def manifest_of(nomination: Nomination) -> Manifest | None:
    signed = Manifest.objects.filter(nomination=nomination)
    return signed.select_related("revocation", "sign_off__regression", "sign_off__author").first()


def put_on_hold_by(actor: Actor, rubric: Rubric) -> list[Admission]:
    """Of the version in use and of those on their way, each whose evidence would go stale."""
    in_use, now = incumbencies(actor).first(), current_rubric(actor).rubric
    live = Q(nomination__plan=admitted.plan_in_force(actor))
    if in_use and in_use.manifest and not in_use.is_revoked:
        live |= Q(nomination=in_use.manifest.nomination_id)
    latest = unique_everseen(admitted.admissions(actor).filter(live), attrgetter("nomination_id"))
    return [
        each
        for each in latest
        if admitted.stage_of(each) in (Stage.UNDER_WAY, Stage.SCORED)
        and outdated_fields(each, rubric)
        and not outdated_fields(each, now)
    ]


def audits_since(actor: Actor, manifest: Manifest) -> QuerySet[Audit]:
    """Those that monitor a release, in the order drawn."""
    audits = project_audits(actor).filter(candidate_id=manifest.nomination.candidate_id)
    return audits.filter(created_at__gt=manifest.created_at, frame__isnull=False).order_by("id")


def changed_boundaries(
    actor: Actor, nomination: Nomination, manifest: Manifest | None
) -> list[RubricVersion]:
    """The rubric's versions from the last release under an earlier plan, up to this one."""
    earlier = Manifest.objects.filter(
        nomination__project=actor.project, nomination__plan_id__lt=nomination.plan_id
    )
    versions = RubricVersion.objects.filter(project=actor.project, number__gt=1)
    if since := earlier.order_by("-id").values_list("created_at", flat=True).first():
        versions = versions.filter(created_at__gt=since)
    if manifest:
        versions = versions.filter(created_at__lt=manifest.created_at)
    return list(versions.defer("content").order_by("number"))
