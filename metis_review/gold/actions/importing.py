from collections.abc import Callable
from typing import Any

from metis_review.accounts.actor import Actor
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.formats.lines import LabelLine, Lines
from metis_review.gold.models import GoldVersion, LabelImport, MadeBy, ModelLabel
from metis_review.gold.queries import gold_by_case
from metis_review.ledger.coverage import Coverage
from metis_review.ledger.recording import action, record
from metis_review.records.importing import ImportReport, import_in_batches, owe_examination
from metis_review.records.models import Record
from metis_review.records.queries import RecordsByKey
from metis_review.reviews.statements import canonical_values
from metis_review.rubrics.queries import current_rubric, field_named
from metis_review.rules.authority import Action
from pipeline.contracts import Evidence
from pipeline.quotes import locate

Label = GoldVersion | ModelLabel

OTHER_ANSWER = (
    "This case already has another label. To supersede it, import one label for the case as a "
    "new version."
)
SAME_ANSWER = (
    "This case already has the same answer, with other evidence or reasons. Leave it out to keep "
    "those, or import it as a new version."
)


@action
def import_labels(
    actor: Actor,
    lines: Lines[LabelLine],
    made_by: MadeBy,
    source: str,
    *,
    new_version: bool = False,
    skip_rejected: bool = False,
) -> ImportReport:
    """People's labels become gold, marked as imported. A model's never do."""
    by_people = made_by == MadeBy.PEOPLE
    actor.require(Action.IMPORT_LABELS if by_people else Action.RUN)
    if not source.strip():
        raise BadInputError("Say where the labels come from, so that they keep their credit.")
    version = current_rubric(actor)
    coverage = Coverage()
    imports: dict[str, LabelImport] = {}

    def credited(to: str) -> LabelImport:
        if to not in imports:
            imports[to] = LabelImport.objects.create(
                project=actor.project, made_by=made_by, source=to, author_id=actor.user_id
            )
        return imports[to]

    def make_gold(content: dict[str, Any], earlier: Any) -> Label:
        succession = (
            {"number": earlier.number + 1, "reason": f"Imported: {source}"} if earlier else {}
        )
        return GoldVersion(
            **content, **{"number": 1} | succession, rubric=version, supersedes=earlier
        )

    def make_model_label(content: dict[str, Any], _earlier: Any) -> Label:
        return ModelLabel(**content)

    make: Callable[[dict[str, Any], Any], Label] = make_gold if by_people else make_model_label

    def store(batch: list[tuple[str, LabelLine]], report: ImportReport) -> None:
        locks.take(locks.Lock.CASES, actor.project_id)
        records = RecordsByKey(actor, (line.record for _, line in batch), with_text=True)
        known = _known(records.ids, by_people)
        new: dict[tuple[int, str], Label] = {}
        for where, line in batch:
            with report.line(where):
                subject, field = records[line.record], field_named(version.rubric, line.field)
                key = (subject.pk, field.id)
                content = {
                    "allowed": canonical_values(
                        field, (*filter(None, [line.label]), *line.allowed)
                    ),
                    "evidence": [_located(subject, each) for each in line.evidence],
                    "rationale": line.rationale,
                }
                earlier = new.get(key) or known.get(key)
                if earlier and _says_the_same(earlier, content):
                    report.unchanged += 1
                elif earlier and (key in new or not new_version):
                    raise BadInputError(SAME_ANSWER if _agrees(earlier, content) else OTHER_ANSWER)
                else:
                    package = line.gold_package
                    imported = credited(package.source or source)
                    content |= {"imported": imported, "metadata": line.metadata}
                    content |= package.model_dump(exclude={"source"}) if by_people else {}
                    new[key] = make(subject.case(field.id) | content, earlier)
        kind: Any = GoldVersion if by_people else ModelLabel
        coverage.add(kind.objects.bulk_create(new.values()))
        report.added += len(new)
        if by_people:
            owe_examination(actor, {record_id for record_id, _ in new})

    report = import_in_batches(actor.project_id, lines, store, skip_rejected=skip_rejected)
    if report.added:
        coverage.add(imports.values())
        first = next(iter(imports.values()))
        record(actor, "labels.imported", first, coverage, added=report.added, gold=by_people)
    return report


def _known(record_ids: list[int], by_people: bool) -> dict[tuple[int, str], Label]:
    if by_people:
        return dict(gold_by_case(record_ids))
    labels = ModelLabel.objects.filter(record_id__in=record_ids).order_by("id")
    return {label.case_key: label for label in labels}


def _agrees(earlier: Label, content: dict[str, Any]) -> bool:
    return set(earlier.allowed) == set(content["allowed"])


def _says_the_same(earlier: Label, content: dict[str, Any]) -> bool:
    given = (name for name in ("evidence", "rationale") if content[name])
    same_grounds = all(getattr(earlier, name) == content[name] for name in given)
    return same_grounds and _agrees(earlier, content)


def _located(subject: Record, evidence: Evidence) -> dict[str, Any]:
    """A quote that is not in the record is kept as it was given, without offsets to trust."""
    if span := locate(subject.text, evidence):
        return subject.cite(span)
    if evidence.quote:
        return {"quote": evidence.quote} | ({"unchecked": True} if subject.scanned_pages else {})
    raise BadInputError(
        f"The evidence {evidence.start} to {evidence.end} lies outside the record, "
        f"which has {len(subject.text)} characters."
    )
