"""Projects to measure, made through the real command line."""

import json
from pathlib import Path

from benchmarks import corpus
from benchmarks.installation import metis
from metis_review.home import Home

PASSWORD = "a benchmark's password"


def create(slug, fields=1):
    rubric = scratch("rubric.yaml")
    rubric.write_text(json.dumps(corpus.rubric(fields)))
    metis("project", "create", slug, "--rubric", rubric)


def add_user(slug, name, *roles):
    options = [part for role in roles for part in ("--role", role)]
    metis("user", "add", name, "--project", slug, *options, "--password-stdin", stdin=PASSWORD)


def load(slug, kind, rows, *options):
    path = corpus.write_lines(scratch(f"{kind}.jsonl"), rows)
    return metis("import", kind, path, "--project", slug, *options)


def with_open_questions(slug, records, fields=1):
    create(slug, fields)
    load(slug, "records", corpus.records(records))
    doubt_every_case(slug, records, fields)


def doubt_every_case(slug, records, fields):
    """Each case has an answer, a judge's rejection, and the question that follows from it."""
    load(slug, "outputs", corpus.outputs(records, fields), "--candidate", "agent")
    judged = ("--candidate", "agent", "--judge", "judge")
    load(slug, "ratings", corpus.ratings(records, fields), *judged)
    metis("wait", "--project", slug)


def scratch(name) -> Path:
    return Home.current().path / name
