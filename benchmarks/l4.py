"""The pipeline's speed, and how right its keyless parts are. Run: python -m benchmarks.l4"""

import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import yaml

from benchmarks.passages import NDA, rows
from metis_review.home import Home
from pipeline import judges
from pipeline.backends.local.entailment import load_model
from pipeline.candidates import open_agent, parse_config
from pipeline.contracts import Answer, Document, Verdict
from pipeline.environment import Environment
from pipeline.rubric import Rubric
from tests.stand_in import KEY_VARIABLE, StandIn

CONCURRENCY = 32
ENVIRONMENT = Environment(models=Home.current().cache / "models")
RUBRIC = Rubric(**yaml.safe_load((NDA / "rubric.yaml").read_bytes()))
DOCUMENTS = {row["id"]: Document(**row) for row in rows("records.jsonl")}
GOLD = {(row["record"], row["field"]): row["label"] for row in rows("labels.jsonl")}


def local_candidate() -> None:
    for critic in ("gated", "off"):
        agent = open_agent(parse_config({"backend": "local", "critic": critic}), ENVIRONMENT)
        started = time.monotonic()
        right = sum(
            answer.label == GOLD[document.id, answer.field]
            for document in DOCUMENTS.values()
            for answer in agent.answer(RUBRIC, document, RUBRIC.fields)
        )
        print(f"local, critic {critic}: {right} of {len(GOLD)} right")
        if critic == "gated":  # the second pass finds the model's results remembered
            print(f"  in {time.monotonic() - started:.0f} s")


def long_records() -> None:
    agent = open_agent(parse_config({"backend": "local"}), ENVIRONMENT)
    corpus = "\n\n".join(document.text for document in DOCUMENTS.values())
    for size in (50_000, 500_000, 5_000_000):
        document = Document(id="long", text=(corpus * (size // len(corpus) + 1))[:size])
        load_model(ENVIRONMENT.models).infer.cache_clear()
        started = time.monotonic()
        agent.answer(RUBRIC, document, RUBRIC.fields)
        print(f"local, {size:,} characters: {time.monotonic() - started:.1f} s")


def local_judge() -> None:
    judge = judges.open_judge(judges.parse_config({"backend": "local"}), ENVIRONMENT)
    counts: Counter[str] = Counter()
    for row in rows("outputs/full.jsonl"):
        answer, document = Answer(**row), DOCUMENTS[row["record"]]
        ratings = judge.rate(RUBRIC, RUBRIC.field(answer.field), document, answer)
        verdicts = {rating.verdict for rating in ratings}
        worst = min(verdicts, key=[Verdict.REJECT, Verdict.ABSTAIN, Verdict.ACCEPT].index)
        right = answer.label == GOLD[document.id, answer.field]
        counts[f"{'right' if right else 'wrong'}, {worst}"] += 1
    print("local judge:", dict(sorted(counts.items())))


def throughput() -> None:
    os.environ[KEY_VARIABLE] = "any"
    documents = list(islice(cycle(DOCUMENTS.values()), 15 * CONCURRENCY))
    with StandIn(delay=1) as server, ThreadPoolExecutor(CONCURRENCY) as pool:
        agent = open_agent(parse_config(server.config(concurrency=CONCURRENCY)), ENVIRONMENT)
        started = time.monotonic()
        list(pool.map(lambda each: agent.answer(RUBRIC, each, RUBRIC.fields), documents))
        share = len(server.requests) / CONCURRENCY / (time.monotonic() - started)
    print(f"anthropic, {len(server.requests)} calls of 1 s: {share:.0%} of the possible throughput")


if __name__ == "__main__":
    throughput()
    local_judge()
    local_candidate()
    long_records()
