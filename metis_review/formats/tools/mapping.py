"""Fits another tool's results to a rubric, as the lines that our own files would hold."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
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
from metis_review.formats.tools.fields import REPLY, Fit, columns_in, fields_by_column, parts_of
from metis_review.formats.tools.results import (
    Mark,
    Reply,
    Results,
    Task,
    as_name,
    as_text,
    short_digest,
)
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


def map_results(results: Results, rubric: Rubric, fit: Fit, candidate: str = "") -> Mapped:
    mapped = Mapped(results.tool, results.notes.copy())
    names = _names(results.candidates, candidate)
    fields = fields_by_column(rubric, columns_in(results), fit)
    mapped.records = [_record(task) for task in unique_everseen(results.tasks, lambda t: t.key)]
    for task in results.tasks:
        for reply in task.replies:
            _add_reply(mapped, task, reply, names[reply.candidate], fields, fit)
        repeats = Counter[tuple[str, str]]()
        for mark in _fitted(mapped, task.predictions, fields, fit):
            repeats[mark.by, mark.control] += 1
            line = _prediction(task, mark, fields[mark.control], repeats[mark.by, mark.control])
            mapped.outputs[names[mark.by]].append(line)
        labels = _fitted(mapped, task.labels, fields, fit)
        for control, given in map_reduce(labels, lambda mark: mark.control).items():
            _add_label(mapped, task, fields[control], given)
    return mapped


def _fitted(
    mapped: Mapped, marks: Iterable[Mark], fields: dict[str, Field], fit: Fit
) -> Iterator[Mark]:
    for mark in marks:
        if mark.control in fields:
            yield replace(mark, values=tuple(fit.label(mark.control, v) for v in mark.values))
        else:
            mapped.notes[f"Answers to “{mark.control}”, for which no field was chosen"] += 1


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


def _add_reply(
    mapped: Mapped, task: Task, reply: Reply, name: str, fields: dict[str, Field], fit: Fit
) -> None:
    parts = parts_of(reply)
    spent: dict[str, Any] = {"tokens": reply.tokens, "seconds": reply.seconds, "cost": reply.cost}
    steps = [step.model_dump(exclude_defaults=True) for step in reply.steps]
    scores = reply.scores if reply.answered else ()
    criteria = _distinct(score.criterion for score in scores)
    ids = {each.id for each in fields.values()}
    for column, each in fields.items():
        case = {"record": task.key, "field": each.id, "repeat": reply.repeat}
        answer = {
            "outcome": reply.outcome,
            "label": fit.label(column, parts.get(column, "")) if reply.answered else "",
            "rationale": reply.why or parts.get(f"{REPLY}.rationale"),
            "trajectory": steps,
            "metadata": dict(reply.metadata),
        }
        mapped.outputs[name].append(validated(task.where, case | answer | spent, OutputLine))
        spent = {}  # counted once for the reply
        for criterion, score in zip(criteria, scores, strict=True):
            if score.criterion == each.id or score.criterion not in ids:
                rating = {"criterion": criterion, "verdict": score.verdict, "reason": score.reason}
                mapped.ratings[name].append(validated(task.where, case | rating, RatingLine))
    mapped.scored[reply.result] += 1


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
    if any(len(mark.values) > 1 for mark in marks):
        # Several ticks say “all of these”, where an allowed set says “any of these”.
        mapped.notes["Cases with several choices ticked at once, which give no one label"] += 1
        return
    if len({target.comparable(mark.values[0]) for mark in marks}) > 1:
        said = "; ".join(f"{mark.by} said {mark.values[0]}" for mark in marks)
        note = f"People disagreed in {mapped.tool}: {said}."
        mapped.disagreements.append(Disagreement(task.key, target.id, note))
        return
    line = {
        "record": task.key,
        "field": target.id,
        "label": marks[0].values[0],
        "evidence": list(unique_everseen((each for m in marks for each in m.evidence), as_text)),
        "gold_package": {"source": f"{mapped.tool}: {', '.join(sorted({m.by for m in marks}))}"},
    }
    mapped.labels.append(validated(task.where, line, LabelLine))
