"""What a file holds, small enough to keep while someone decides how to import it."""

from collections import Counter
from typing import Self

import pydantic

from metis_review.formats.tools.fields import LISTED, columns_in, guess
from metis_review.formats.tools.results import SCORED, Results
from pipeline.rubric import Rubric

EXCERPT = 200
EXAMPLES = 3


class Column(pydantic.BaseModel):
    name: str
    count: int
    examples: list[str]
    values: list[str]  # all of them, where they are few and short enough to be labels
    field: str  # a guess


class Preview(pydantic.BaseModel):
    tool: str
    records: int
    answers: int
    labels: int
    tool_calls: int
    candidates: list[str]
    scored: dict[str, int]
    openings: list[str]
    columns: list[Column]
    notes: list[str]

    @property
    def replies(self) -> int:
        return sum(self.scored.values())

    @classmethod
    def of(cls, results: Results, rubric: Rubric) -> Self:
        tasks, columns = results.tasks, columns_in(results)
        replies = [reply for task in tasks for reply in task.replies]
        texts = {task.key: task.text for task in tasks}
        guessed, scored = guess(rubric, columns), Counter(reply.result for reply in replies)
        return cls(
            tool=results.tool,
            records=len(texts),
            answers=len(replies) + sum(len(task.predictions) for task in tasks),
            labels=sum(len(task.labels) for task in tasks),
            tool_calls=sum(step.kind == "tool" for reply in replies for step in reply.steps),
            candidates=sorted(results.candidates),
            scored={name: scored[name] for name in SCORED},
            openings=[_excerpt(text) for text in list(texts.values())[:EXAMPLES]],
            columns=[_column(name, held, guessed.get(name, "")) for name, held in columns.items()],
            notes=[f"{what}: {count:,}." for what, count in results.notes.items()],
        )


def _column(name: str, values: Counter[str], field: str) -> Column:
    are_labels = len(values) <= LISTED and all(len(value) <= EXCERPT for value in values)
    return Column(
        name=name,
        count=values.total(),
        examples=[_excerpt(value) for value, _ in values.most_common(EXAMPLES)],
        values=sorted(values) if are_labels else [],
        field=field,
    )


def _excerpt(text: str) -> str:
    return text if len(text) <= EXCERPT else f"{text[:EXCERPT]}…"
