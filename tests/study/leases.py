"""Fictional study folders. The agent is wrong wherever it takes a courier for proof of delivery."""

import json
import random

from tests.firm import FIELD, RUBRIC

COURIER = "A courier was asked to take the notice."
RECEIPT = "The Tenant signed a receipt for the notice."


def rows(count=60, prefix="r", seed=0):
    """One answer in four rests on the courier. The judge rejects only a few of those."""
    chance = random.Random(seed)
    files = {name: [] for name in ("records", "labels", "outputs/agent", "ratings/agent.judge")}
    for number in range(count):
        key, wrong = f"{prefix}{number:03}", number % 4 == 0
        quote = COURIER if wrong else RECEIPT
        files["records"].append({"id": key, "text": f"Lease {key}. {quote} It was typed."})
        for field in (FIELD, "written"):
            case, erred = {"record": key, "field": field}, wrong and field == FIELD
            cited = quote if field == FIELD else "It was typed."
            rejected = chance.random() < (0.3 if erred else 0.1)
            files["labels"].append(case | {"label": "insufficient" if erred else "supported"})
            files["outputs/agent"].append(case | {"label": "supported", "evidence": [cited]})
            files["ratings/agent.judge"].append(
                case | {"verdict": "reject" if rejected else "accept"}
            )
    return files


def write(folder, files):
    for name, lines in files.items():
        path = folder / f"{name}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    (folder / "rubric.yaml").write_text(json.dumps(RUBRIC))
    return folder


def load(firm, files, labelled=True):
    firm.add_records(*files["records"])
    firm.add_outputs(*files["outputs/agent"])
    firm.add_ratings(*files["ratings/agent.judge"])
    if labelled:
        firm.add_labels(*files["labels"])
    firm.work()
