"""What a manifest says, and the files that it names. None of it holds a record's text."""

import json
from collections.abc import Iterator
from typing import Any

from django.contrib.humanize.templatetags.humanize import ordinal

from metis_review.admission import queries as admitted
from metis_review.admission.models import Admission, Event
from metis_review.admission.staleness import uncovered_fields
from metis_review.gold.models import Snapshot
from metis_review.ledger.models import Entry
from metis_review.releases import queries
from metis_review.releases.checking import ReleaseCheck
from metis_review.rubrics.comparison import fields_judged_differently, named
from metis_review.rubrics.queries import current_rubric


def caveats(check: ReleaseCheck) -> list[str]:
    """What a reader must know before relying on the verdict."""
    if not (check.admission and check.scorings):
        return []
    scored, said = check.scorings[0].content, []
    if scored["simulated"]:
        said.append("Some sealed labels are simulated. This shows the process, and is no evidence.")
    if admitted.has_happened(check.admission, Event.Kind.EXPORTED):
        said.append("Sealed text left our custody: the custodian exported it to be answered.")
    for version in check.admission.versions:
        if version.settings is None:
            said.append(
                f"The sealed answers of {version.name} were imported by the custodian. "
                "Its digest binds a name, and not the code that answered."
            )
        elif version.backend == "http" or version.settings.destination:
            said.append(
                f"Sealed text left our custody: it was sent to be answered by {version.name}."
            )
    rubric = current_rubric(check.actor).rubric
    reworded = fields_judged_differently(check.admission.rubric.rubric, rubric)
    if kept := [field for field in reworded if field not in check.outdated]:
        said.append(
            f"The wording of {named(kept)} has changed since the batch was committed. "
            "Whoever approved that stated that the meaning has not."
        )
    if added := uncovered_fields(check.admission, rubric):
        said.append(f"It does not cover {named(added)}, added after the batch was committed.")
    if count := scored["imported_labels"]:
        said.append(f"{count:,} sealed labels were imported by the custodian as people's.")
    # Where both versions answer alike, a missing label changes no figure, but must still be told.
    if count := max(scored["estimate"]["unknown"], scored["versions"][0]["outcomes"]["no_label"]):
        said.append(f"{count:,} sealed cases had no label or no answer, and count at their worst.")
    admissions = queries.incumbencies(check.actor).filter(manifest__isnull=False)
    if check.incumbent and not admissions.filter(candidate=check.incumbent).exists():
        said.append(f"The incumbent, {check.incumbent.name}, was itself never admitted.")
    return [*said, *_earlier_attempts(check, check.admission)]


def _earlier_attempts(check: ReleaseCheck, admission: Admission) -> Iterator[str]:
    so_far = list(admitted.admissions(check.actor).filter(pk__lte=admission.pk))
    exact = check.candidate.config_digest
    if (tries := sum(each.nomination.candidate.config_digest == exact for each in so_far)) > 1:
        yield f"This is the {ordinal(tries)} attempt to admit this same version."
    plans = [each.nomination.plan for each in so_far]
    if len({plan.budget_id for plan in plans}) > 1:
        spent = sum(plan.terms.alpha for plan in plans)
        yield (
            f"The error budget was declared anew. The project's {len(plans):,} attempts so far "
            f"have together risked a {spent * 100:g}% chance of a wrong release."
        )


def claims(check: ReleaseCheck) -> dict[str, Any]:
    sign_off, incumbent = check.sign_off, check.incumbent
    assert sign_off
    assert sign_off.author
    head = Entry.objects.filter(project_id=check.actor.project_id).latest("sequence")
    return {
        "verdict": "pass",
        "project": check.actor.project.slug,
        "incumbent": incumbent and {"name": incumbent.name, "sha256": incumbent.config_digest},
        "shows_improvement": check.admitted.shows_improvement,
        "gates": [
            {"name": gate.name, "result": gate.result.value, "reason": gate.reason}
            for gate in check.gates[:4]
        ],
        "sign_off": {
            "by": sign_off.author.username,
            "at": sign_off.created_at.isoformat(),
            "authority_version": sign_off.authority.number,
            "subject": sign_off.subject,
            "rubric_versions": [version.number for version in check.boundaries],
        },
        "caveats": caveats(check),
        "ledger": {"sequence": head.sequence, "hash": head.hash},
    }


def exhibits(check: ReleaseCheck, snapshot: Snapshot) -> dict[str, str]:
    plan, admission, regression = check.nomination.plan, check.admission, check.regression
    assert admission
    assert regression
    files = {
        "plan.json": plan.content
        | {"number": plan.number, "registered_at": plan.created_at, "budget": plan.budget.total},
        "regression.json": regression.content
        | {"gold_snapshot": {"number": snapshot.number, "sha256": snapshot.digest()}},
        "admission.json": check.scorings[0].content
        | {
            "committed_at": admission.created_at,
            "policy_version": admission.policy_number,
            "rubric": {"number": admission.rubric.number, "sha256": admission.rubric.digest()},
            "batch": {"number": admission.batch.number, "sha256": admission.batch.digest()},
        },
        "attempts.json": [
            {
                "at": each.created_at,
                "batch": each.batch.number,
                "candidate": each.nomination.candidate.name,
                "alpha": each.nomination.plan.terms.alpha,
                "budget": each.nomination.plan.budget_id,
                "stage": admitted.stage_of(each),
            }
            for each in admitted.admissions(check.actor).reverse()
        ],
    }
    return {
        name: json.dumps(content, indent=2, sort_keys=True, default=str) + "\n"
        for name, content in files.items()
    }
