"""Imports. Each is all or nothing by default, and sending it again adds nothing."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, SkipValidation

from metis_review.api import limits
from metis_review.api.routes.bodies import Given
from metis_review.api.routes.gate import Call, Routes
from metis_review.formats.lines import (
    L,
    LabelLine,
    OutputLine,
    RatingLine,
    RecordLine,
    Rejection,
)
from metis_review.formats.objects import from_object
from metis_review.gold.actions.importing import import_labels
from metis_review.gold.models import MadeBy
from metis_review.records.actions import import_records
from metis_review.records.models import Partition
from metis_review.records.placement import draw_for
from metis_review.rules.authority import Action
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.importing import import_outputs, import_ratings

route = Routes("Sending")
ITEMS = Field(max_length=limits.ITEMS_SENT, description="Unknown keys are kept as metadata.")
Name = Annotated[str, Field(max_length=100, description="A new name registers it.")]


class Batch(Given):
    skip_rejected: bool = Field(False, description="Import the good items even if some are bad.")


class Records(Batch):
    partition: Partition | None = Field(
        None, description="By default development, but for the share that the policy seals."
    )
    seal: float | None = Field(None, description="Seal this random share of the new matters.")
    seed: int | None = Field(None, description="For `seal`. By default a random one.")
    attest: str = Field("", max_length=10_000, description="For `seal`: who has seen them.")
    new_version: bool = Field(False, description="Supersede a record that has other content.")
    items: Annotated[list[SkipValidation[RecordLine]], ITEMS]


class Outputs(Batch):
    candidate: Name
    items: Annotated[list[SkipValidation[OutputLine]], ITEMS]


class Ratings(Batch):
    candidate: str = Field(max_length=100, description="Whose answers were rated.")
    judge: Name
    items: Annotated[list[SkipValidation[RatingLine]], ITEMS]


class Labels(Batch):
    made_by: MadeBy = Field(description="Only people's labels become gold.")
    source: str = Field(max_length=1000, description="Who made them, for the credit.")
    new_version: bool = Field(False, description="Supersede a label that says something else.")
    items: Annotated[list[SkipValidation[LabelLine]], ITEMS]


class Remark(BaseModel):
    where: str
    reason: str


class Imported(BaseModel):
    added: int
    unchanged: int = Field(description="Those that were already here.")
    rejected: list[Remark]
    warnings: list[Remark] = Field([], description="Items that were imported, with a doubt.")
    sealed: dict[str, int] = Field({}, description="After a draw: matters, of, seed.")


@route(
    "POST", "records", Action.IMPORT_RECORDS, Action.SEAL, summary="Send records", gives=Imported
)
def send_records(request: Call, body: Records) -> Any:
    """An id that is already here with other content is refused, unless it is a new version."""
    lines = _lines(body.items, RecordLine)
    return import_records(
        request.auth,
        lines,
        body.partition or Partition.DEVELOPMENT,
        draw=draw_for(request.auth, body.partition, body.seal, body.seed, body.attest),
        new_version=body.new_version,
        skip_rejected=body.skip_rejected,
    ).as_json()


@route("POST", "outputs", Action.RUN, summary="Send a candidate's answers", gives=Imported)
def send_outputs(request: Call, body: Outputs) -> Any:
    """The worker then checks them and raises signals."""
    lines = _lines(body.items, OutputLine)
    return import_outputs(
        request.auth, lines, body.candidate, skip_rejected=body.skip_rejected
    ).as_json()


@route("POST", "ratings", Action.RUN, summary="Send a judge's ratings", gives=Imported)
def send_ratings(request: Call, body: Ratings) -> Any:
    """Send the answers that they rate first."""
    rated = access_candidate(request.auth.holder, body.candidate)
    lines = _lines(body.items, RatingLine)
    return import_ratings(
        request.auth, lines, rated, body.judge, skip_rejected=body.skip_rejected
    ).as_json()


@route("POST", "labels", Action.IMPORT_LABELS, Action.RUN, summary="Send labels", gives=Imported)
def send_labels(request: Call, body: Labels) -> Any:
    """People's labels need the scope import_labels. A model's need run, and are never gold."""
    options = {"new_version": body.new_version, "skip_rejected": body.skip_rejected}
    lines = _lines(body.items, LabelLine)
    return import_labels(request.auth, lines, body.made_by, body.source, **options).as_json()


def _lines(items: Sequence[object], kind: type[L]) -> Iterator[tuple[str, L] | Rejection]:
    return (from_object(f"item {number}", item, kind) for number, item in enumerate(items, 1))
