"""Label Studio's JSON export: tasks, people's annotations and models' predictions."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from metis_review.formats.tools.results import Mark, Results, Task, as_document, as_text
from metis_review.formats.tools.shapes import Id, Shape, listed

NAME = "Label Studio"
# Each kind of control that gives an answer, and the key that holds it.
ANSWERS = {
    "choices": "choices",
    "textarea": "text",
    "rating": "rating",
    "number": "number",
    "datetime": "datetime",
    "taxonomy": "taxonomy",
}


class Account(Shape):
    id: int
    email: str = ""


class Region(Shape):
    type: str = ""
    from_name: str = ""
    value: dict[str, Any] = {}


class Annotation(Shape):
    result: list[Region] = []
    completed_by: Account | int | None = None  # only a snapshot names the person
    was_cancelled: bool = False
    ground_truth: bool = False
    parent_prediction: int | None = None
    lead_time: float = 0

    @property
    def is_copied(self) -> bool:
        """“Create annotations from predictions” files a model's answers under a person's name."""
        return self.parent_prediction is not None and not self.lead_time

    @property
    def person(self) -> str:
        if isinstance(self.completed_by, Account):
            return self.completed_by.email or f"user {self.completed_by.id}"
        return f"user {self.completed_by}" if self.completed_by else "an unnamed user"


class Prediction(Shape):
    result: list[Region] = []
    model_version: str = ""
    score: float | None = None


class GivenTask(Shape):
    id: Id = ""
    data: dict[str, Any]
    annotations: list[Annotation] = []
    predictions: list[Prediction | int] = []


def recognises(document: dict[str, Any]) -> bool:
    has_marks = any(isinstance(document.get(key), list) for key in ("annotations", "predictions"))
    return has_marks and isinstance(document.get("data"), dict)


def read(documents: Iterable[dict[str, Any]]) -> Results:
    results = Results(NAME)
    for number, document in enumerate(documents, 1):
        given = GivenTask.at(f"task {number}", document)
        results.tasks.append(_task(given, given.id or str(number), results))
    return results


def _task(given: GivenTask, task_id: str, results: Results) -> Task:
    text = as_text(given.data["text"]) if "text" in given.data else as_document(given.data)
    starts = {part: text.find(part) for part in given.data.values() if isinstance(part, str)}
    labels: list[Mark] = []
    for annotation in given.annotations:
        who = {"by": annotation.person, "ground_truth": annotation.ground_truth}
        if annotation.was_cancelled:
            results.notes["Cancelled annotations, which are no labels"] += 1
        elif annotation.is_copied:
            results.notes["Predictions copied as annotations, which are no person's labels"] += 1
        elif marks := list(_marks(annotation.result, starts, who)):
            labels += marks
        else:
            results.notes["Annotations that give no answer, or only highlights"] += 1
    predictions: list[Mark] = []
    for prediction in given.predictions:
        if isinstance(prediction, int):
            results.notes["Predictions given only by id; a snapshot export holds them"] += 1
        else:
            who = {"by": prediction.model_version or "label-studio", "score": prediction.score}
            predictions += _marks(prediction.result, starts, who)
    return Task(
        f"task {task_id}",
        f"task-{task_id}",
        text,
        metadata={k: v for k, v in given.data.items() if k != "text" and "text" in given.data},
        labels=tuple(labels),
        predictions=tuple(predictions),
    )


def _marks(regions: list[Region], starts: Mapping[str, int], who: dict[str, Any]) -> Iterator[Mark]:
    spans = (region.value for region in regions if region.type not in ANSWERS)
    evidence = tuple(filter(None, (_evidence(span, starts) for span in spans)))
    for region in regions:
        if region.type in ANSWERS and "start" not in region.value:  # else it is about one span
            given = listed(region.value.get(ANSWERS[region.type]))
            # A taxonomy's answer is a path, which ends in the label.
            values = tuple(as_text(last) for value in given for last in listed(value)[-1:])
            if any(value.strip() for value in values):
                yield Mark(control=region.from_name, values=values, evidence=evidence, **who)


def _evidence(span: dict[str, Any], starts: Mapping[str, int]) -> dict[str, Any]:
    """Offsets count code points, as ours do, but within one part of the task's data."""
    quote, start, end = span.get("text"), span.get("start"), span.get("end")
    if isinstance(start, int) and isinstance(end, int) and 0 <= start < end:
        for part, at in starts.items():
            if at >= 0 and end <= len(part) and quote in (part[start:end], None):
                return {"start": at + start, "end": at + end, "quote": part[start:end]}
    return {"quote": quote} if quote and isinstance(quote, str) else {}
