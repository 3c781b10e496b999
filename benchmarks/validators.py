"""How often each validator fires on a study folder's outputs, and how long all of them take."""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from pipeline.contracts import Answer, Document
from pipeline.rubric import Rubric
from pipeline.validators import validate


def lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def main(folder: Path) -> None:
    rubric = Rubric.model_validate(yaml.safe_load((folder / "rubric.yaml").read_text("utf-8")))
    records = {line["id"]: Document(**line) for line in lines(folder / "records.jsonl")}
    for path in sorted(folder.glob("outputs/*.jsonl")):
        outputs, started = lines(path), time.perf_counter()
        results = Counter(
            (check.validator, check.result)
            for line in outputs
            for check in validate(
                rubric, rubric.field(line["field"]), records[line["record"]], Answer(**line)
            )
        )
        print(f"{path.stem}: {len(outputs)} answers in {time.perf_counter() - started:.2f} s")
        for (validator, result), count in sorted(results.items()):
            print(f"  {validator} {result}: {count}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
