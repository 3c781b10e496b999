"""What a record or a decision can be found by. Words and filters are all keys in one index."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from unicodedata import normalize

from metis_review.decisions.models import Decision
from metis_review.records.models import Record
from pipeline.text.terms import stems

SHELF_SIZE = 2048  # consecutive ids, which are searched together
SHELVES_PER_PROJECT = 2**32

Facets = Mapping[str, Iterable[str]]


def keys_of(text: str, facets: Facets) -> set[int]:
    named = (
        f"{name}={' '.join(value.casefold().split())}"
        for name, values in facets.items()
        for value in values
        if value
    )
    return set(map(_key, {*stems(plain(text)), *named}))


def shelf_key(project_id: int, shelf: int) -> int:
    """Negative, so that it is no word's key."""
    return -(project_id * SHELVES_PER_PROJECT + shelf)


def plain(text: str) -> str:
    """Without the ligatures that a PDF's text has."""
    return normalize("NFKC", text)


def record_text(record: Record) -> str:
    return "\n".join([record.text, record.title, record.key, record.source])


def record_keys(record: Record) -> set[int]:
    facets = {
        "matter": [record.matter.key],
        "partition": [record.matter.partition],
        "doc_type": [record.doc_type],
        "jurisdiction": [record.jurisdiction],
    }
    return keys_of(record_text(record), facets)


def decision_text(decision: Decision) -> str:
    """Only what everyone who may read the ruling may read: no reviewer's own answer."""
    parts = [
        ("{}", decision.rationale),
        *(("“{}”", each["quote"]) for each in decision.evidence),
        # Named, so that no snippet passes a rejected reading off as the ruling.
        ("Rejected: {}", decision.rejected_interpretation),
        ("Prohibited inference: {}", decision.prohibited_inference),
        ("Unresolved: {}", decision.unresolved_facts),
        ("Follow-up: {}", decision.follow_up_tests),
    ]
    return "\n".join(frame.format(text) for frame, text in parts if text)


def decision_heading(decision: Decision) -> str:
    field = decision.rubric.rubric.field(decision.field)
    asked = field.claim or field.question
    return "\n".join([field.name, asked, decision.said, decision.record.title, decision.record.key])


def decision_keys(decision: Decision) -> set[int]:
    facets = {
        "field": [decision.field],
        "tag": decision.tags,
        "rule": decision.rules,
        "jurisdiction": [decision.jurisdiction or decision.record.jurisdiction],
    }
    return keys_of(f"{decision_text(decision)}\n{decision_heading(decision)}", facets)


@lru_cache(maxsize=50_000)
def _key(term: str) -> int:
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest()) >> 1
