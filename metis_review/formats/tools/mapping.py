"""Fits another tool's results to a rubric, as the lines that our own files would hold."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from more_itertools import map_reduce, unique_everseen

from metis_review.errors import BadInputError
from metis_review.formats.lines import (
    LabelLine,
    OutputLine,
    RatingLine,
    RecordLine,
    Rejection,
    validated,
)
from metis_review.formats.tools.fields import field_for_control, fields_for_replies, parts_of
from metis_review.formats.tools.results import (
    Mark,
    Reply,
    Results,
    Task,
    as_name,
    as_text,
    short_digest,
)
from pipeline.contracts import Outcome, Verdict
from pipeline.rubric import Field, Rubric

TITLE_CHARACTERS = 80


@dataclass(frozen=True)
class Disagreement:
    record: str
    field: str
    note: str


@dataclass
class Mapped:
    tool: str
    notes: Counter[str]
    records: list[tuple[str, RecordLine] | Rejection] = field(default_factory=list)
    # By candidate.
    outputs: dict[str, list[tuple[str, OutputLine] | Rejection]] = field(
        default_factory=lambda: defaultdict(list)
    )
    ratings: dict[str, list[tuple[str, RatingLine] | Rejection]] = field(
        default_factory=lambda: defaultdict(list)
    )
    labels: list[tuple[str, LabelLine] | Rejection] = field(default_factory=list)
    disagreements: list[Disagreement] = field(default_factory=list)
    scored: Counter[str] = field(default_factory=Counter)  # passed, failed, unscored, errored

    @property
    def judge(self) -> str:
        return as_name(self.tool.lower())


def map_results(
    results: Results, rubric: Rubric, chosen: Field | None = None, candidate: str = ""
) -> Mapped:
    mapped = Mapped(results.tool, results.notes.copy())
    tasks = results.tasks
    replies = [reply for task in tasks for reply in task.replies]
    predictions = [mark for task in tasks for mark in task.predictions]
    names = _names({*(r.candidate for r in replies), *(m.by for m in predictions)}, candidate)
    answered = fields_for_replies(rubric, replies, chosen) if replies else []
    marks = [*predictions, *(mark for task in tasks for mark in task.labels)]
    controls = field_for_control(rubric, marks, chosen)
    for control, count in Counter(m.control for m in marks if m.control not in controls).items():
        mapped.notes[f"Answers to “{control}”, which is no field of the rubric"] = count

    mapped.records = [_record(task) for task in unique_everseen(tasks, lambda task: task.key)]
    for task in tasks:
        for reply in task.replies:
            _add_reply(mapped, task, reply, names[reply.candidate], answered)
        repeats = Counter[tuple[str, str]]()
        for mark in task.predictions:
            if target := controls.get(mark.control):
                repeats[mark.by, target.id] += 1
                line = _prediction(task, mark, target, repeats[mark.by, target.id])
                mapped.outputs[names[mark.by]].append(line)
        for control, given in map_reduce(task.labels, lambda mark: mark.control).items():
            if control in controls:
                _add_label(mapped, task, controls[control], given)
    return mapped


def _names(found: Collection[str], asked: str) -> dict[str, str]:
    """A name that was asked for stands alone, or before each of several."""
    if asked and len(found) == 1:
        return dict.fromkeys(found, asked)
    names = {name: as_name(f"{asked}.{name}") for name in found}
    if len(set(names.values())) < len(names):
        raise BadInputError("Two models in the file differ only in punctuation. Rename one.")
    return names


def _record(task: Task) -> tuple[str, RecordLine] | Rejection:
    opening = " ".join(task.text[: 2 * TITLE_CHARACTERS].split())
    line = {
        "id": task.key,
        "text": task.text,
        "title": opening if len(opening) <= TITLE_CHARACTERS else f"{opening[:TITLE_CHARACTERS]}…",
        # Tasks with the same text are not independent, so they share a matter.
        "matter": task.matter or f"text-{short_digest(task.text)}",
        "metadata": dict(task.metadata),
    }
    return validated(task.where, line, RecordLine)


def _add_reply(mapped: Mapped, task: Task, reply: Reply, name: str, fields: list[Field]) -> None:
    parts = parts_of(reply, fields)
    spent: dict[str, Any] = {"tokens": reply.tokens, "seconds": reply.seconds, "cost": reply.cost}
    steps = [step.model_dump(exclude_defaults=True) for step in reply.steps]
    ran = reply.outcome != Outcome.FAILED
    criteria = _distinct(score.criterion for score in reply.scores)
    ids = {each.id for each in fields}
    for each in fields:
        case = {"record": task.key, "field": each.id, "repeat": reply.repeat}
        answer = {
            "outcome": reply.outcome,
            "label": as_text(parts.get(each.id, reply.text if len(fields) == 1 else "")),
            "rationale": reply.why or as_text(parts.get("rationale")),
            "trajectory": steps,
            "metadata": dict(reply.metadata),
        }
        mapped.outputs[name].append(validated(task.where, case | answer | spent, OutputLine))
        spent = {}  # counted once for the reply
        for criterion, score in zip(criteria, reply.scores, strict=True):
            if ran and (score.criterion == each.id or score.criterion not in ids):
                rating = {"criterion": criterion, "verdict": score.verdict, "reason": score.reason}
                mapped.ratings[name].append(validated(task.where, case | rating, RatingLine))
    mapped.scored[_result(reply)] += 1


def _result(reply: Reply) -> str:
    verdicts = {score.verdict for score in reply.scores}
    if reply.outcome == Outcome.FAILED:
        return "errored"
    if Verdict.REJECT in verdicts:
        return "failed"
    return "passed" if verdicts == {Verdict.ACCEPT} else "unscored"


def _distinct(names: Iterable[str]) -> list[str]:
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    return distinct


def _prediction(
    task: Task, mark: Mark, target: Field, repeat: int
) -> tuple[str, OutputLine] | Rejection:
    case = {"record": task.key, "field": target.id, "repeat": repeat}
    answer = {"label": ", ".join(mark.values), "evidence": list(mark.evidence), "score": mark.score}
    return validated(task.where, case | answer, OutputLine)


def _add_label(mapped: Mapped, task: Task, target: Field, marks: Sequence[Mark]) -> None:
    """People who disagree make no gold, unless one answer was marked as the ground truth."""
    marks = [mark for mark in marks if mark.ground_truth] or marks
    if len({frozenset(map(target.comparable, mark.values)) for mark in marks}) > 1:
        said = "; ".join(f"{mark.by} said {' or '.join(mark.values)}" for mark in marks)
        note = f"People disagreed in {mapped.tool}: {said}."
        mapped.disagreements.append(Disagreement(task.key, target.id, note))
        return
    line = {
        "record": task.key,
        "field": target.id,
        "allowed": list(marks[0].values),
        "evidence": list(unique_everseen(each for mark in marks for each in mark.evidence)),
        "gold_package": {"source": f"{mapped.tool}: {', '.join(sorted({m.by for m in marks}))}"},
    }
    mapped.labels.append(validated(task.where, line, LabelLine))
