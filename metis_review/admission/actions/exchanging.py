"""Sealed text going out, and labels and answers coming in. Only a custodian in person may."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.admission import queries
from metis_review.admission.actions.admitting import note
from metis_review.admission.models import Admission, Batch, Event
from metis_review.audits.actions.labelling import owe_evaluation
from metis_review.audits.models import BlindAnswer, DrawnCase
from metis_review.database.custody import custody
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.formats.lines import L, LabelLine, Lines, OutputLine
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.recording import action, record
from metis_review.records.access import walled_matters
from metis_review.records.importing import ImportReport, import_in_batches
from metis_review.records.models import Record
from metis_review.reviews.models import Exposure
from metis_review.reviews.statements import canonical_values
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import Action, Role
from metis_review.runs.models import Attempt, Candidate

RECORDS_PER_QUERY = 50

Case = TypeVar("Case", LabelLine, OutputLine)


@action
def export_inputs(actor: Actor, admission: Admission) -> Iterator[dict[str, Any]]:
    """The export is on record before its first byte leaves."""
    _check_under_way(actor, admission)
    if all(version.config for version in admission.versions):
        raise BadInputError("Both versions run here, so no sealed text needs to leave.")
    with custody():
        cases = admission.batch.labelling.cases
        if cases.filter(matter_id__in=walled_matters(actor)).exists():
            raise NotAllowedError("You are screened from a matter in it. Ask another custodian.")
        record_ids = sorted(set(cases.values_list("record", flat=True)))
        _expose(actor, admission.batch)
    note(actor, admission, Event.Kind.EXPORTED)
    return _inputs(record_ids)


def _inputs(record_ids: list[int]) -> Iterator[dict[str, Any]]:
    columns = ("title", "doc_type", "jurisdiction", "date", "text")
    for some in chunked(record_ids, RECORDS_PER_QUERY):
        with custody():
            records = list(
                Record.objects.filter(pk__in=some).select_related("matter").order_by("id")
            )
        for each in records:
            named = {"id": each.key, "matter": each.matter.key}
            yield named | {name: value for name in columns if (value := getattr(each, name))}


@action
def import_answers(
    actor: Actor, admission: Admission, version: Candidate, lines: Lines[OutputLine]
) -> ImportReport:
    """One answer a case, which can never be replaced."""
    _check_under_way(actor, admission)
    if version not in admission.versions or version.config:
        raise BadInputError(f"This attempt takes no imported answers from “{version.name}”.")
    coverage = Coverage()

    def store(some: list[tuple[str, OutputLine]], report: ImportReport) -> None:
        cases = _Cases(actor, admission.batch, {line.record for _, line in some})
        earlier = Attempt.objects.filter(candidate=version, record__in=cases.record_ids)
        known = {each.case_key: each for each in earlier}
        new = []
        for where, line in cases.among(some):
            with report.line(where):
                drawn, content = cases.named(line), Attempt.columns(line)
                with suppress(ValueError):  # an unknown label is kept, and scored as wrong
                    content["label"] = cases.rubric.field(drawn.field).canonical(line.label)
                if (before := known.get(drawn.case_key)) is None:
                    new.append(Attempt(**drawn.same_case(), **content, candidate=version))
                    known[drawn.case_key] = new[-1]
                elif (before.label, before.outcome) == (content["label"], content["outcome"]):
                    report.unchanged += 1
                else:
                    raise BadInputError("This case already has another answer, which stands.")
        coverage.add(Attempt.objects.bulk_create(new))
        report.added += len(new)

    with custody():
        report = _import(actor, lines, store)
        _expose(actor, admission.batch)
    if report.added:
        note(actor, admission, Event.Kind.IMPORTED)
        owe_evaluation(admission.batch.labelling)
        record(actor, "sealed_answers.imported", admission, coverage, added=report.added)
    return report


@action
def import_labels(actor: Actor, batch: Batch, lines: Lines[LabelLine], source: str) -> ImportReport:
    """Labels that people made without sight of any machine's answer."""
    _require_custodian(actor)
    if not source.strip():
        raise BadInputError("Say where the labels come from, so that they keep their credit.")
    if not queries.batches(actor).filter(pk=batch.pk, labelling__closed=False).exists():
        raise BadInputError("This batch's labelling is closed. To correct a label, void it.")
    coverage = Coverage()
    made = {"source": source.strip(), "authority": actor.authority, "rubric": current_rubric(actor)}

    def store(some: list[tuple[str, LabelLine]], report: ImportReport) -> None:
        cases = _Cases(actor, batch, {line.record for _, line in some})
        new = []
        for where, line in cases.among(some):
            with report.line(where):
                drawn = cases.named(line)
                given = (*filter(None, [line.label]), *line.allowed)
                values = canonical_values(cases.rubric.field(drawn.field), given)
                if drawn.label is None:
                    drawn.label = BlindAnswer(
                        **drawn.same_case() | made,
                        drawn=drawn,
                        hearing=drawn.hearing,
                        is_ruling=True,
                        values=values,
                        evidence=[each.model_dump(exclude_defaults=True) for each in line.evidence],
                        note=line.rationale,
                        simulated=actor.simulated,
                    )
                    drawn.state = DrawnCase.State.SETTLED
                    new.append(drawn.label)
                elif set(drawn.allowed) == set(values):
                    report.unchanged += 1
                else:
                    raise BadInputError("This case already has another label, which stands.")
        coverage.add(BlindAnswer.objects.bulk_create(new))
        DrawnCase.objects.bulk_update([label.drawn for label in new], ["label", "state"])
        report.added += len(new)

    with custody():
        report = _import(actor, lines, store)
    if report.added:
        owe_evaluation(batch.labelling)
        record(actor, "sealed_labels.imported", batch, coverage, added=report.added)
    return report


def _import(
    actor: Actor, lines: Lines[L], store: Callable[[list[tuple[str, L]], ImportReport], None]
) -> ImportReport:
    report = import_in_batches(actor.project_id, lines, store, skip_rejected=False)
    if not report.added + report.unchanged:
        raise BadInputError("No line is about a record in this batch. Check the records' ids.")
    return report


class _Cases:
    """The cases of a batch that some imported lines name."""

    def __init__(self, actor: Actor, batch: Batch, keys: set[str]) -> None:
        self.rubric = current_rubric(actor).rubric
        found = batch.labelling.cases.filter(record__key__in=keys).select_related("label")
        names = dict(found.values_list("record", "record__key"))
        self.record_ids, self._keys = list(names), set(names.values())
        locked = found.select_for_update(of=["self"])
        self._cases = {(names[each.record_id], each.field): each for each in locked}

    def among(self, lines: list[tuple[str, Case]]) -> list[tuple[str, Case]]:
        """Nobody is told which matters were drawn, so a file may well cover others."""
        return [(where, line) for where, line in lines if line.record in self._keys]

    def named(self, line: LabelLine | OutputLine) -> DrawnCase:
        if drawn := self._cases.get((line.record, field_named(self.rubric, line.field).id)):
            return drawn
        raise BadInputError(f"This batch does not ask about “{line.field}”. Leave it out.")


def _expose(actor: Actor, batch: Batch) -> None:
    """Whoever carries the answers could read them, and so can no longer label the batch blind."""
    cases = batch.labelling.cases.only("project", "matter", "record", "field")
    seen = (Exposure(person_id=actor.reviewer.user_id, **case.same_case()) for case in cases)
    Exposure.objects.bulk_create(seen, batch_size=2000, ignore_conflicts=True)


def _require_custodian(actor: Actor) -> None:
    actor.require(Action.SEAL)
    if Role.DEVELOPER in actor.reviewer.roles:
        raise NotAllowedError("A developer never handles sealed data. Ask the custodian.")


def _check_under_way(actor: Actor, admission: Admission) -> None:
    _require_custodian(actor)
    stage = queries.stage_of(queries.admissions(actor).get(pk=admission.pk))
    if stage is not queries.Stage.UNDER_WAY:
        raise BadInputError(f"That cannot be done now: this attempt is {stage}.")
