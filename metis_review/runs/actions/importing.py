"""Answers and ratings that were made elsewhere."""

from contextlib import suppress
from typing import Any

from django.db.models import Model

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats.lines import Lines, OutputLine, RatingLine
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.recording import action, record
from metis_review.records.importing import ImportReport, import_in_batches, owe_examination
from metis_review.records.queries import RecordsByKey
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import Action
from metis_review.runs.actions.registering import register
from metis_review.runs.models import Attempt, Candidate, Judge, Rating
from metis_review.runs.queries import standing_among


@action
def import_outputs(
    actor: Actor, lines: Lines[OutputLine], name: str, *, skip_rejected: bool = False
) -> ImportReport:
    candidate = register(actor, Candidate, name)
    rubric = current_rubric(actor).rubric
    coverage = Coverage()
    touched: set[int] = set()
    named: list[str] = []

    def check_one_candidate(line: OutputLine) -> None:
        named[:] = named or [line.candidate]
        if line.candidate != named[0]:
            raise BadInputError(
                f"The file holds answers of “{named[0]}” and of “{line.candidate}”. "
                "Export and import one candidate at a time."
            )

    def store(batch: list[tuple[str, OutputLine]], report: ImportReport) -> None:
        records = RecordsByKey(actor, (line.record for _, line in batch))
        earlier = Attempt.objects.filter(candidate=candidate, record_id__in=records.ids)
        known = {(*attempt.case_key, attempt.repeat): attempt for attempt in earlier}
        new = []
        for where, line in batch:
            with report.line(where):
                check_one_candidate(line)
                subject, field = records[line.record], field_named(rubric, line.field)
                content = Attempt.columns(line) | {"metadata": line.metadata}
                with suppress(ValueError):  # an unknown label is kept, and fails its check
                    content["label"] = field.canonical(line.label)
                key = (subject.pk, field.id, line.repeat)
                if _is_new(known.get(key), content, report, "a higher `repeat` or a new candidate"):
                    case = subject.case(field.id)
                    known[key] = Attempt(**case, **content, candidate=candidate, repeat=line.repeat)
                    new.append(known[key])
        coverage.add(Attempt.objects.bulk_create(new))
        touched.update(attempt.record_id for attempt in new)

    report = import_in_batches(actor.project_id, lines, store, skip_rejected=skip_rejected)
    if report.added:
        owe_examination(actor, touched)
        record(actor, "outputs.imported", candidate, coverage, added=report.added)
    return report


@action
def import_ratings(
    actor: Actor,
    lines: Lines[RatingLine],
    candidate: Candidate,
    judge_name: str,
    *,
    skip_rejected: bool = False,
) -> ImportReport:
    actor.require(Action.RUN)
    judge = register(actor, Judge, judge_name)
    rubric = current_rubric(actor).rubric
    coverage = Coverage()
    touched: set[int] = set()

    def store(batch: list[tuple[str, RatingLine]], report: ImportReport) -> None:
        records = RecordsByKey(actor, (line.record for _, line in batch))
        answers = Attempt.objects.filter(candidate=candidate, record_id__in=records.ids)
        made = list(answers.defer("trajectory"))
        attempts: dict[tuple[int, str, int | None], Attempt] = {
            **{(*each.case_key, each.repeat): each for each in made},
            **{(*each.case_key, None): each for each in standing_among(made)},
        }
        earlier = Rating.objects.filter(judge=judge, attempt__in=made)
        known = {(rating.attempt_id, rating.criterion): rating for rating in earlier}
        new = []
        for where, line in batch:
            with report.line(where):
                attempt = attempts.get(
                    (records[line.record].pk, field_named(rubric, line.field).id, line.repeat)
                )
                if attempt is None:
                    raise BadInputError(
                        f"“{candidate.name}” has no answer to this case. Import its outputs first."
                    )
                content = line.model_dump(mode="json", include=RATING_COLUMNS)
                content["metadata"] = line.metadata
                key = (attempt.pk, line.criterion)
                if _is_new(known.get(key), content, report, "a new judge's name"):
                    case = attempt.same_case()
                    known[key] = Rating(**case, **content, attempt=attempt, judge=judge)
                    new.append(known[key])
        coverage.add(Rating.objects.bulk_create(new))
        touched.update(rating.record_id for rating in new)

    report = import_in_batches(actor.project_id, lines, store, skip_rejected=skip_rejected)
    if report.added:
        owe_examination(actor, touched)
        record(actor, "ratings.imported", judge, coverage, added=report.added)
    return report


RATING_COLUMNS = {"criterion", "verdict", "reason", "evidence", "probability"}


def _is_new(
    earlier: Model | None, content: dict[str, Any], report: ImportReport, remedy: str
) -> bool:
    if earlier is None:
        report.added += 1
        return True
    if changed := [name for name, value in content.items() if getattr(earlier, name) != value]:
        raise BadInputError(f"This case is already here with another {changed[0]}. Use {remedy}.")
    report.unchanged += 1
    return False
