"""Makes study folders of the public data sets that do not come as one."""

import json
import shutil

from metis_review.home import Home
from metis_review.study.folders import Folder
from pipeline.backends.local.config import LocalConfig
from pipeline.environment import Environment
from tests.shared import SHARED


def with_the_local_candidate(folder):
    """The agreements, with the local candidate's answers beside the two recorded ones."""
    shutil.copytree(SHARED / "nda", folder, copy_function=shutil.copyfile)
    nda = Folder(folder)
    agent = LocalConfig(backend="local").open(Environment(Home.current().cache / "models"))
    answers = [
        {"record": record.id} | answer.model_dump(mode="json", exclude_defaults=True)
        for record in nda.records.values()
        for answer in agent.answer(nda.rubric, record, nda.rubric.fields)
    ]
    (folder / "outputs").chmod(0o755)
    _write(folder, "outputs/local", answers)


def realmistake(folder):
    """Each task is a field. The candidate holds every response sound, and four judges rate it."""
    lines = (SHARED / "realmistake" / "labels_and_verdicts.jsonl").read_text().splitlines()
    rows = [json.loads(line) for line in lines]
    cases = [({"record": row["id"], "field": row["task"]}, row) for row in rows]
    _rubric(folder, sorted({row["task"] for row in rows}), ["no_error", "error"])
    _write(folder, "records", [{"id": row["id"], "text": row["id"]} for row in rows])
    _write(folder, "labels", [case | {"label": row["human_label"]} for case, row in cases])
    _write(folder, "outputs/responses", [case | {"label": "no_error"} for case, _ in cases])
    verdicts = {"no_error": "accept", "error": "reject", None: "no_verdict"}
    for judge in rows[0]["verdicts"]:
        ratings = [case | {"verdict": verdicts[row["verdicts"][judge]]} for case, row in cases]
        _write(folder, f"ratings/responses.{judge}", ratings)


def llmbar(folder):
    """Each recorded evaluator is a candidate that picks the better of two answers."""
    pairs = json.loads((SHARED / "llmbar" / "natural.json").read_text())
    cases = [{"record": str(number), "field": "better"} for number in range(len(pairs))]
    _rubric(folder, ["better"], ["1", "2"])
    _write(folder, "records", [{"id": n, "text": pair["input"]} for n, pair in enumerate(pairs)])
    _write(folder, "labels", [c | {"label": p["label"]} for c, p in zip(cases, pairs, strict=True)])
    for path in (SHARED / "llmbar").glob("*.result.json"):
        replies = (row["results"][0]["swap = False"] for row in json.loads(path.read_text()))
        answers = [
            case | {"label": reply["winner"], "rationale": reply["completion"][0]}
            for case, reply in zip(cases, replies, strict=True)
        ]
        _write(folder, f"outputs/{path.name.removesuffix('.result.json')}", answers)


def _rubric(folder, ids, labels):
    folder.mkdir()
    fields = [{"id": each, "question": "Which?", "labels": labels} for each in ids]
    (folder / "rubric.yaml").write_text(json.dumps({"fields": fields}))


def _write(folder, name, lines):
    path = folder / f"{name}.jsonl"
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
