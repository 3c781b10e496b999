"""How often five passages include a decisive one. Run: python -m benchmarks.passages"""

import json
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import mean
from timeit import timeit
from typing import Any

import yaml

from pipeline.contracts import Span
from pipeline.rubric import Rubric
from pipeline.text.outline import outline
from pipeline.text.paragraphs import paragraphs
from pipeline.text.passages import passages_in_dispute
from tests.shared import SHARED

NDA = SHARED / "nda"
EXAMPLE_RECORDS = 5
Case = tuple[str, str]


def rows(name: str) -> Iterator[dict[str, Any]]:
    with (NDA / name).open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def spans(evidence: Sequence[dict[str, Any]]) -> list[Span]:
    return [Span(each["start"], each["end"]) for each in evidence if "start" in each]


def includes(passages: list[Span], decisive: list[Span]) -> bool:
    """One passage, by itself, covers at least half of one labelled span."""
    return any(
        2 * (min(passage.end, end) - max(passage.start, start)) >= end - start
        for passage in passages
        for start, end in decisive
    )


class Agreements:
    def __init__(self) -> None:
        self.rubric = Rubric.model_validate(yaml.safe_load((NDA / "rubric.yaml").read_bytes()))
        self.texts: dict[str, str] = {row["id"]: row["text"] for row in rows("records.jsonl")}
        self.decisive = {
            (row["record"], row["field"]): spans(row["evidence"])
            for row in rows("labels.jsonl")
            if row.get("evidence")
        }
        self.cited: dict[Case, list[list[Span]]] = defaultdict(list)
        for row in (*rows("outputs/full.jsonl"), *rows("outputs/retrieval.jsonl")):
            for key in ("evidence", "retrieved"):
                self.cited[row["record"], row["field"]].append(spans(row.get(key, ())))
        self.development = list(self.texts)[::2]
        self.held_out = list(self.texts)[1::2]

    def examples(self, record: str, field: str, kind: str) -> list[str]:
        """What people marked, or else the first candidate cited, in five other agreements."""
        if kind == "none":
            return []
        others = [other for other in self.development if other != record]
        return [
            self.texts[other][start:end]
            for other in random.Random(record).sample(others, EXAMPLE_RECORDS)
            for start, end in (
                self.decisive.get((other, field), ())
                if kind == "decided"
                else self.cited[other, field][0]
            )
        ]

    def measure(self, records: list[str], *, citations: bool, examples: str) -> str:
        hits, lengths, seconds = [], [], 0.0
        for (record, field), decisive in self.decisive.items():
            if record in records:
                cited = self.cited[record, field] if citations else []
                known = self.examples(record, field, examples)
                began = time.process_time()
                shown = passages_in_dispute(
                    self.texts[record], self.rubric.field(field), cited, known
                )
                seconds += time.process_time() - began
                hits.append(includes(shown, decisive))
                lengths += [end - start for start, end in shown]
        return (
            f"{sum(hits)}/{len(hits)} = {mean(hits):.1%}, {mean(lengths):.0f} characters a passage,"
            f" {1000 * seconds / len(hits):.2f} ms a question"
        )


def milliseconds(work: Callable[..., object], *arguments: object) -> str:
    return f"{1000 * timeit(lambda: work(*arguments), number=1):.2f} ms"


def time_by_size(agreements: Agreements) -> None:
    text = "\n".join(agreements.texts.values()) * 2
    first, second = agreements.rubric.fields[:2]
    for size in (10_000, 100_000, 1_000_000):
        record = text[:size]
        print(
            f"{size:>9,} characters: paragraphs {milliseconds(paragraphs, record)},",
            f"outline {milliseconds(outline, record)},",
            f"first question {milliseconds(passages_in_dispute, record, first, [])},",
            f"next {milliseconds(passages_in_dispute, record, second, [])}",
        )


def main() -> None:
    agreements = Agreements()
    for half, records in (
        ("development", agreements.development),
        ("held out", agreements.held_out),
    ):
        for citations in (True, False):
            for examples in ("none", "cited", "decided"):
                result = agreements.measure(records, citations=citations, examples=examples)
                print(f"{half:11} {citations=:d} examples={examples:7}  {result}")
    time_by_size(agreements)


if __name__ == "__main__":
    main()
