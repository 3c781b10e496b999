"""The audit log: JSON Lines with one line for each step of a case, and then one for its answer."""

import json
from collections.abc import Iterable, Iterator

from pipeline.contracts import Answer


def write(record: str, answer: Answer, **about: str | int | None) -> Iterator[str]:
    """Lines to append, each with its line feed. ASCII, so that no reader finds another in them."""
    final = answer.model_dump(mode="json", exclude={"field"})
    events = [{"step": step} for step in final.pop("trajectory")] + [{"answer": final}]
    case = {"record": record, "field": answer.field, **about}
    for number, event in enumerate(events, 1):
        yield json.dumps(case | {"number": number} | event) + "\n"


def read(lines: Iterable[str]) -> Iterator[tuple[str, Answer]]:
    """Each record id with its answer. Steps that a crash left without an answer yield nothing."""
    steps: dict[tuple[str, str], list[object]] = {}
    for position, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            event = json.loads(line)
            record, field = case = event["record"], event["field"]
            if event["number"] == 1:
                steps[case] = []
            if event["number"] != len(steps[case]) + 1:
                raise ValueError("a step is missing")
            if "step" in event:
                steps[case].append(event["step"])
                continue
            answer = Answer(field=field, trajectory=steps.pop(case), **event["answer"])
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise ValueError(f"line {position} is not the next event of an audit log") from error
        yield record, answer
