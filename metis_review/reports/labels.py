"""A case's gold through time, and what each version bears on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion, Snapshot
from metis_review.gold.queries import project_snapshots
from metis_review.reports.scores import Score, score
from metis_review.runs.models import Attempt
from pipeline.rubric import Field


@dataclass(frozen=True)
class Chapter:
    version: GoldVersion
    snapshots: list[Snapshot]  # those that hold it
    rescored: list[tuple[Attempt, Score, Score]]  # under the version before, and under this one


def chapters(
    actor: Actor, field: Field, versions: Sequence[GoldVersion], attempts: Sequence[Attempt]
) -> Iterator[Chapter]:
    """The versions are one case's, newest first."""
    snapshots = list(project_snapshots(actor))
    for version, earlier in zip(versions, [*versions[1:], None], strict=True):
        since = [each for each in snapshots if each.last_version_id >= version.pk]
        snapshots = [each for each in snapshots if each not in since]
        holding = [s for s in since if not version.expires_on or version.expires_on > s.day]
        scores = [
            (each, score(field, earlier or version, each), score(field, version, each))
            for each in attempts
        ]
        yield Chapter(version, holding, [each for each in scores if each[1] != each[2]])
