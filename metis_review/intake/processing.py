"""The worker's part in an upload. It acts with the authority that the author has by then."""

from contextlib import suppress
from datetime import timedelta
from itertools import islice
from typing import Any

from django.utils import timezone
from more_itertools import map_reduce

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.lines import (
    LabelLine,
    Line,
    Lines,
    OutputLine,
    RatingLine,
    RecordLine,
    Rejection,
)
from metis_review.formats.previews import MOST_NAMED, survey
from metis_review.formats.problems import naming
from metis_review.formats.reading import read_members
from metis_review.formats.tables.columns import Wanted
from metis_review.gold.actions.importing import import_labels
from metis_review.gold.models import MadeBy
from metis_review.intake import actions, files
from metis_review.intake.models import Upload
from metis_review.intake.other_tools import store_results, survey_results
from metis_review.intake.progress import CancelledError, Tracker
from metis_review.ledger.recording import action
from metis_review.records.actions import import_records
from metis_review.records.grouping import Grouping
from metis_review.records.importing import ImportRefusedError, ImportReport
from metis_review.records.models import Matter, Partition
from metis_review.rubrics.queries import current_rubric
from metis_review.runs.access import access_candidate
from metis_review.runs.actions.importing import import_outputs, import_ratings

Kind, State = Upload.Kind, Upload.State
ABANDONED_AFTER = timedelta(days=7)
LINE_TYPES: dict[str, type[Line]] = {
    Kind.RECORDS: RecordLine,
    Kind.LABELS: LabelLine,
    Kind.OUTPUTS: OutputLine,
    Kind.RATINGS: RatingLine,
}


def survey_upload(project_id: int, upload_id: int) -> None:
    if not (upload := _in_state(project_id, upload_id, State.SURVEYING)):
        return
    try:
        if upload.kind == Kind.RESULTS:
            actions.move(upload, [State.SURVEYING], State.READY, contents=survey_results(upload))
            return
        with naming(upload.name):
            found = survey(files.members(upload), _wanted(upload), upload.sheet)
            if not found.lines and not found.unreadable:
                raise BadInputError("it holds nothing to import; choose other files")
    except BadInputError as error:
        actions.move(upload, [State.SURVEYING], State.FAILED, problem=str(error))
        return
    if not found.lines:
        report = _summary(upload, ImportReport(rejected=found.unreadable))
        actions.move(upload, [State.SURVEYING], State.FAILED, report=report)
        return
    if upload.sealing:  # nobody may preview these, so nothing of them is kept
        found.first_documents = []
        if found.table:
            found.table.rows = []
    actions.move(upload, [State.SURVEYING], State.READY, contents=found.model_dump(mode="json"))


def import_upload(project_id: int, upload_id: int) -> None:
    """A refused import keeps its files, so that its author can choose again."""
    if not (upload := _in_state(project_id, upload_id, State.IMPORTING)):
        return
    try:
        with suppress(CancelledError):
            _import(Actor.person(upload.author), upload)
    except ImportRefusedError as error:
        actions.move(upload, [State.IMPORTING], State.READY, report=_summary(upload, error.report))
    except (BadInputError, NotAllowedError) as error:
        actions.move(upload, [State.IMPORTING], State.READY, problem=str(error))


def clear_abandoned() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER)
    for upload in old.filter(state__in=Upload.UNFINISHED).select_related("project"):
        with suppress(BadInputError):
            actions.cancel(Actor.system(upload.project), upload)


@action
def _import(actor: Actor, upload: Upload) -> None:
    if upload.kind == Kind.RESULTS:
        results = store_results(actor, upload)
        summary = _summary(upload, results) | {"sentences": results.sentences()}
        actions.move(upload, [State.IMPORTING], State.DONE, report=summary)
        return
    tracker = Tracker(upload)
    lines = read_members(
        files.members(upload), upload.name, _wanted(upload), upload.sheet, tracker.scanning
    )
    report = _store(actor, upload, tracker.follow(lines))
    actions.move(upload, [State.IMPORTING], State.DONE, report=_summary(upload, report))


def _store(actor: Actor, upload: Upload, lines: Lines[Any]) -> ImportReport:
    chosen = upload.choices
    options = {name: chosen[name] for name in ("skip_rejected", "new_version") if name in chosen}
    match upload.kind:
        case Kind.RECORDS:
            grouping = Grouping(Matter.Kind(chosen["matter_is"]), chosen["by"], chosen["tie_by"])
            partition = Partition(upload.partition)
            return import_records(
                actor, lines, partition, grouping=grouping, draw=upload.draw, **options
            )
        case Kind.LABELS:
            made_by = MadeBy(chosen["made_by"])
            return import_labels(actor, lines, made_by, chosen["source"], **options)
        case Kind.OUTPUTS:
            return import_outputs(actor, lines, chosen["candidate"], **options)
    candidate = access_candidate(actor, chosen["candidate"])
    return import_ratings(actor, lines, candidate, chosen["judge"], **options)


def _in_state(project_id: int, upload_id: int, state: Upload.State) -> Upload | None:
    uploads = Upload.objects.select_related("author__project")
    return uploads.filter(project_id=project_id, pk=upload_id, state=state).first()


def _wanted(upload: Upload) -> Wanted:
    fields = current_rubric(Actor.person(upload.author)).rubric.fields
    return Wanted(LINE_TYPES[upload.kind], upload.choices.get("columns", {}), fields)


def _summary(upload: Upload, report: ImportReport) -> dict[str, Any]:
    """A warning names a record that was imported, and after a draw that may be a sealed one."""
    return vars(report) | {
        "rejected": _grouped(report.rejected),
        "rejected_count": len(report.rejected),
        "warnings": [] if upload.sealing else _grouped(report.warnings),
        "warning_count": len(report.warnings),
    }


def _grouped(remarks: list[Rejection]) -> list[Rejection]:
    """Each reason once, so that a common one does not bury the others."""
    places = map_reduce(remarks, lambda each: each.reason, lambda each: each.where)
    return [
        Rejection(f"{first}, and {len(others):,} more" if others else first, reason)
        for reason, (first, *others) in islice(places.items(), MOST_NAMED)
    ]
