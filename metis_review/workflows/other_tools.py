"""Another tool's results, imported whole or not at all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from more_itertools import chunked

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.formats.tools.fields import Fit
from metis_review.formats.tools.mapping import Disagreement, Mapped, map_results
from metis_review.formats.tools.results import SCORED, Results
from metis_review.gold.actions.importing import import_labels
from metis_review.gold.models import MadeBy
from metis_review.gold.queries import gold_by_case
from metis_review.ledger.recording import action
from metis_review.records.actions import import_records
from metis_review.records.importing import BATCH_LINES, ImportReport
from metis_review.records.models import Partition
from metis_review.records.queries import RecordsByKey
from metis_review.reviews.models import Purpose, Question
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.runs.actions.importing import import_outputs, import_ratings
from metis_review.runs.actions.registering import register
from metis_review.runs.models import Candidate
from metis_review.workflows.asking import CASES_PER_BATCH, ask_people
from metis_review.workflows.case_files import CaseFiles

KINDS = ("records", "outputs", "ratings", "labels")
Watch = Callable[[Iterable[Any]], Iterable[Any]]  # sees each line pass, to show progress
IMPORTING = (Action.RUN, Action.IMPORT_RECORDS, Action.IMPORT_LABELS)


@dataclass
class ResultsReport(ImportReport):
    """`added` and `unchanged` are the sums over `kinds`."""

    tool: str = ""
    kinds: dict[str, dict[str, int]] = field(
        default_factory=lambda: {kind: {"added": 0, "unchanged": 0} for kind in KINDS}
    )
    candidates: list[str] = field(default_factory=list)
    scored: dict[str, int] = field(default_factory=dict)
    disagreements: int = 0
    notes: list[str] = field(default_factory=list)

    def count(self, kind: str, part: ImportReport) -> None:
        self.kinds[kind]["added"] += part.added
        self.kinds[kind]["unchanged"] += part.unchanged
        self.warnings += part.warnings
        self.added += part.added
        self.unchanged += part.unchanged

    def as_json(self) -> dict[str, Any]:
        names = ("tool", "kinds", "candidates", "scored", "disagreements", "notes")
        return super().as_json() | {name: getattr(self, name) for name in names}

    def sentences(self) -> list[str]:
        said = [
            f"{kind.capitalize()}: {counts['added']:,} added, {counts['unchanged']:,} unchanged."
            for kind, counts in self.kinds.items()
            if any(counts.values())
        ]
        if self.candidates:
            said.append(f"Candidates: {', '.join(self.candidates)}.")
        if any(self.scored.values()):
            counts = ", ".join(f"{count:,} {name}" for name, count in self.scored.items())
            said.append(f"In {self.tool}: {counts}.")
        return said + self.notes


@action
def import_results(
    actor: Actor,
    results: Results,
    fit: Fit,
    candidate: str = "",
    partition: Partition = Partition.DEVELOPMENT,
    watch: Watch = iter,
) -> ResultsReport:
    """Imports the parts that the actor may, and says which await someone else.

    No default role may bring in both a machine's answers and people's labels.
    """
    if actor.actions.isdisjoint(IMPORTING):
        actor.require(Action.RUN)
    mapped = map_results(results, current_rubric(actor).rubric, fit, candidate)
    report = ResultsReport(
        tool=mapped.tool,
        scored={name: mapped.scored[name] for name in SCORED},
        disagreements=len(mapped.disagreements),
        notes=[f"{what}: {count:,}." for what, count in mapped.notes.items()],
    )

    def may(needs: Action, what: str) -> bool:
        if not actor.may(needs):
            report.notes.append(
                f"The {what} were left out. Someone who may {needs.phrase} can import the same "
                "file to add them."
            )
        return actor.may(needs)

    if actor.may(Action.IMPORT_RECORDS):
        report.count("records", import_records(actor, watch(mapped.records), partition))
    elif not _has_records(actor, results):
        raise BadInputError(
            "The file's records are not here yet. Someone who may import records must import "
            "this file first; then import it again."
        )
    if mapped.outputs and may(Action.RUN, "machines' answers"):
        _import_answers(actor, mapped, report, watch)
    if (mapped.labels or mapped.disagreements) and may(Action.IMPORT_LABELS, "people's labels"):
        report.count(
            "labels", import_labels(actor, watch(mapped.labels), MadeBy.PEOPLE, mapped.tool)
        )
        for some in chunked(mapped.disagreements, CASES_PER_BATCH):
            _ask_about(actor, some)
        if mapped.disagreements:
            report.notes.append(
                "Cases on which people disagreed, which are put to reviewers and are not gold: "
                f"{report.disagreements:,}."
            )
    return report


def _has_records(actor: Actor, results: Results) -> bool:
    batches = chunked({task.key for task in results.tasks}, BATCH_LINES)
    return all(len(RecordsByKey(actor, keys).ids) == len(keys) for keys in batches)


def _import_answers(actor: Actor, mapped: Mapped, report: ResultsReport, watch: Watch) -> None:
    report.candidates = sorted(mapped.outputs)
    for name in report.candidates:
        report.count("outputs", import_outputs(actor, watch(mapped.outputs[name]), name))
        if ratings := mapped.ratings[name]:
            rated = register(actor, Candidate, name)
            report.count("ratings", import_ratings(actor, ratings, rated, mapped.judge))


def _ask_about(actor: Actor, disagreements: Sequence[Disagreement]) -> None:
    """Once: not where a case has gold or has ever been asked."""
    records = RecordsByKey(actor, (each.record for each in disagreements))
    notes = {(records[each.record].pk, each.field): each.note for each in disagreements}
    asked = Question.objects.filter(record_id__in=records.ids).values_list("record_id", "field")
    seen_to = {*asked, *gold_by_case(records.ids)}
    files = CaseFiles(actor, records.ids)
    asks = [
        files.ask(case, purpose=Purpose.REQUEST, note=note)
        for case, note in notes.items()
        if case not in seen_to
    ]
    if asks:
        ask_people(actor, asks)
