"""Made-up records of 2 KB, with a machine's answers that a judge doubts."""

import json
import random
from pathlib import Path

SYLLABLES = ("an", "bel", "cor", "dis", "el", "for", "gra", "hol", "in", "jur", "lex", "mor")
WORDS = [a + b + c for a in SYLLABLES for b in SYLLABLES for c in ("ed", "ing", "s", "y")]
NEEDLE = "heliotrope"  # in one record out of 100
CHARACTERS = 2048


def rubric(fields=1):
    claims = [{"id": f"f{n}", "claim": f"The parties agreed on {WORDS[n]}."} for n in range(fields)]
    return {"name": "Benchmark", "fields": claims}


def texts(count, seed=0):
    rng = random.Random(seed)
    for number in range(count):
        sentences = (" ".join(rng.choices(WORDS, k=14)).capitalize() + "." for _ in range(20))
        opening = f"Item {number}. {NEEDLE.capitalize() + '. ' if number % 100 == 0 else ''}"
        yield (opening + " ".join(sentences))[:CHARACTERS]


def write_lines(path: Path, rows):
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def records(count, seed=0):
    return ({"id": f"r{n}", "text": text} for n, text in enumerate(texts(count, seed)))


def cases(count, fields=1, **more):
    return (
        {"record": f"r{n}", "field": f"f{field}"} | more
        for n in range(count)
        for field in range(fields)
    )


def outputs(count, fields=1):
    said = {"rationale": "The opening says so.", "evidence": [{"start": 10, "end": 120}]}
    return cases(count, fields, label="supported", **said)


def ratings(count, fields=1):
    return cases(count, fields, verdict="reject", reason="The passage is about something else.")
