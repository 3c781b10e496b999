"""Sealed and live matters, and a draft plan, so that a release can be walked through."""

from pathlib import Path

from metis_review.accounts.actor import Actor
from metis_review.admission.terms import SliceTerms, Terms
from metis_review.formats.lines import RecordLine
from metis_review.formats.reading import read_lines
from metis_review.ledger.recording import action
from metis_review.records.actions import import_records
from metis_review.records.models import Partition
from metis_review.releases.actions.planning import draft_plan

TERMS = Terms(
    population="Disputes about a notice. The limits are far too wide for real use: "
    "they suit six sealed matters and a weak agent.",
    margin=0.75,
    matters=6,
    slices=(SliceTerms(limit=0.75, least_matters=5),),
    audit_limit=0.25,
)


@action
def prepare_release(operator: Actor, fixtures: Path) -> None:
    for partition in (Partition.SEALED, Partition.PRODUCTION):
        import_records(operator, read_lines(fixtures / f"{partition}.jsonl", RecordLine), partition)
    draft_plan(operator, TERMS)
