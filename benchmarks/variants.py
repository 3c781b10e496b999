"""How many variants each transformation gives on real records, and a random sample to read.

python benchmarks/variants.py NDA_FOLDER VETCLAIMS_FOLDER --seed 1 > sample.txt
"""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import yaml
from more_itertools import map_reduce, roundrobin

from pipeline.contracts import Document, Span
from pipeline.rubric import Field, Rubric, Rule
from pipeline.tags import DEFAULT_SEVERITY
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.contracts import Validity
from pipeline.variants.diffs import hunks
from pipeline.variants.family import Draft, make, plan
from pipeline.variants.transformation import Source

# Neither data set has an authority bundle, so each is given a fictional one.
BUNDLE = Rule(id="brevane", text="A term binds only if it is signed.", jurisdiction="Brevane")
MARKS = {"same": "{}", "removed": "[-{}-]", "added": "[+{}+]"}


def lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def contracts(folder: Path) -> Iterator[Source]:
    given = Rubric.model_validate(yaml.safe_load((folder / "rubric.yaml").read_text("utf-8")))
    rubric = given.model_copy(update={"rules": (*given.rules, BUNDLE)})
    records = {line["id"]: Document(**line) for line in lines(folder / "records.jsonl")}
    for line in lines(folder / "labels.jsonl"):
        spans = [Span(each["start"], each["end"]) for each in line.get("evidence", [])]
        field = rubric.field(line["field"])
        yield Source(records[line["record"]], rubric, field, spans, [line["label"]])


def decisions(folder: Path) -> Iterator[Source]:
    """Each sentence that is labelled as a finding is a claim, which that sentence supports."""
    for path in sorted(folder.glob("*.json")):
        decision = json.loads(path.read_text("utf-8"))
        document = Document(id=path.stem, text=decision["text"])
        for sentence in decision["sentences"]:
            start = document.text.find(words := sentence["text"].strip())
            if "FindingSentence" in sentence["rhetRole"] and start >= 0:
                field = Field(id="finding", claim=" ".join(words.lstrip("0123456789. ").split()))
                rubric = Rubric(fields=(field,), rules=(BUNDLE,))
                spans = [Span(start, start + len(words))]
                yield Source(document, rubric, field, spans, ["supported"])


def show(number: int, draft: Draft, most_hunks: int) -> None:
    source = draft.source
    print(f"\n#{number} {draft.recipe[0].id} {source.document.id} {source.allowed[0]}")
    print(f"claim: {source.field.claim}")
    found = hunks(source.text, draft.document.text)
    for hunk in found[:most_hunks]:
        print("  >", " ".join("".join(MARKS[kind].format(text) for kind, text in hunk).split()))
    if found[most_hunks:]:
        print(f"  and {len(found) - most_hunks} more places")


def families(sources: list[Source]) -> None:
    sizes, roots, started = [], [], time.perf_counter()
    for cases in map_reduce(sources, lambda source: source.field.id).values():
        for tag in DEFAULT_SEVERITY:
            valid = [each for each in plan(cases, [tag]) if each.validity == Validity.VALID]
            sizes.append(len(valid))
            roots.append(len({each.source.document.id for each in valid}))
    each = (time.perf_counter() - started) / len(sizes)
    print(f"{len(sizes)} families, {each:.2f} s each, at least {min(sizes)} valid variants")
    print(f"and at least {min(roots)} roots")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contracts", type=Path)
    parser.add_argument("decisions", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--hunks", type=int, default=50, help="the most changes shown of each")
    parser.add_argument("--families", action="store_true", help="plan one for each field and tag")
    given = parser.parse_args()
    sets = {"nda": list(contracts(given.contracts)), "vetclaims": list(decisions(given.decisions))}
    if given.families:
        return families(sets["nda"])
    counts: Counter[tuple[str, str, str]] = Counter()
    pools: dict[tuple[str, str], dict[str, list[Draft]]] = {}
    for name, sources in sets.items():
        for source in sources:
            for step in TRANSFORMATIONS.values():
                if draft := make(source, (step,), given.seed):
                    counts[step.id, name, draft.validity] += 1
                    if draft.validity == Validity.VALID:
                        pools.setdefault((step.id, name), {}).setdefault(
                            draft.document.text, []
                        ).append(draft)
    for (step_id, name, validity), count in sorted(counts.items()):
        print(f"{step_id} {name} {validity}: {count}", file=sys.stderr)
    # Equal shares: a plain draw would be mostly of the transformations that cannot go wrong.
    random = Random(given.seed)
    shuffled = [random.sample(list(pool.values()), len(pool)) for _, pool in sorted(pools.items())]
    # One text may serve several fields. It is read for one of them.
    sample = [random.choice(drafts) for drafts in roundrobin(*shuffled)][: given.size]
    for number, draft in enumerate(sorted(sample, key=lambda each: each.recipe[0].id), start=1):
        show(number, draft, given.hunks)
    return None


if __name__ == "__main__":
    main()
