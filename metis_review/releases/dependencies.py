"""What a piece of evidence depends on. It is stale exactly when this digest has changed."""

from dataclasses import astuple

from django.db.models import Max, Min, Sum
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.admission.models import Retirement
from metis_review.admission.terms import Terms
from metis_review.escalations.queries import release_suite
from metis_review.gold.models import GoldVersion
from metis_review.ledger.digests import digest
from metis_review.ledger.models import Entry
from metis_review.records.models import Record
from metis_review.releases.models import Evidence
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.labelling import serious_tags
from metis_review.runs.models import Candidate
from metis_review.work.models import OwedWork


def regression_key(actor: Actor, candidate: Candidate, incumbent: Candidate | None) -> str:
    """Rows are only ever added, so the last id stands for them all and no table is read."""
    gold = GoldVersion.objects.filter(project=actor.project)
    records = Record.objects.filter(project=actor.project, synthetic=False)
    to_expire = gold.filter(expires_on__gt=timezone.localdate())
    return digest(
        {
            "answers": [_answers(version) for version in (candidate, incumbent) if version],
            "rubric": current_rubric(actor).content,
            "gold": gold.order_by("-id").values_list("id", flat=True).first(),
            "next expiry": to_expire.aggregate(day=Min("expires_on")),
            "records": records.order_by("-id").values_list("id", flat=True).first(),
            "retired batches": Retirement.objects.filter(project=actor.project).count(),
            "suite": [sorted(part) for part in astuple(release_suite(actor, candidate))],
        }
    )


def rehearsal_key(
    actor: Actor, candidate: Candidate, incumbent: Candidate | None, terms: Terms
) -> str:
    key = regression_key(actor, candidate, incumbent)
    return digest([key, terms.model_dump(mode="json"), sorted(serious_tags(actor.policy))])


def look_up(candidate: Candidate, kind: Evidence.Kind, key: str) -> Evidence | None:
    return Evidence.objects.filter(candidate=candidate, kind=kind, key=key).first()


def is_examining(actor: Actor) -> bool:
    """Answers that are not yet checked may still raise a critical signal."""
    return OwedWork.objects.filter(project_id=actor.project_id, kind="examine").exists()


def _answers(version: Candidate) -> object:
    imports = Entry.objects.filter(subject_type="runs.candidate", subject_id=version.pk)
    return [
        version.config_digest,
        version.runs.filter(sealed=False, judge=None).aggregate(done=Sum("done")),
        imports.filter(action="outputs.imported").aggregate(last=Max("sequence")),
    ]
