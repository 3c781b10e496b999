"""A project's names for failures. The policy keeps each as one line, which an admin may edit."""

import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from pipeline.tags import DEFAULT_SEVERITY, Severity

NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")


class Tag(NamedTuple):
    name: str
    severity: Severity
    adjacent: tuple[str, ...]  # what a repair of this failure is likely to disturb
    meaning: str  # completes “The agent …”

    @classmethod
    def parse(cls, line: str) -> Self:
        parts = [part.strip() for part in line.split("|", 3)]
        if len(parts) < 4:
            raise ValueError(f"write “{line}” as: name | severity | adjacent tags | meaning")
        name, severity, adjacent, meaning = parts
        if not NAME.fullmatch(name):
            raise ValueError(f"“{name}” cannot name a tag: use small letters, digits and hyphens")
        if severity not in list(Severity):
            raise ValueError(f"the severity of {name} must be one of {', '.join(Severity)}")
        return cls(name, Severity(severity), tuple(adjacent.replace(",", " ").split()), meaning)

    @property
    def explained(self) -> str:
        return f"{self.meaning} ({self.name})"

    @property
    def line(self) -> str:
        meaning = " ".join(self.meaning.split())
        return " | ".join([self.name, self.severity, ", ".join(self.adjacent), meaning])


def parse_tags(lines: Iterable[str]) -> dict[str, Tag]:
    tags: dict[str, Tag] = {}
    for tag in map(Tag.parse, lines):
        if tag.name in tags:
            raise ValueError(f"the tag {tag.name} is listed twice")
        tags[tag.name] = tag
    if missing := DEFAULT_SEVERITY.keys() - tags.keys():
        raise ValueError(f"{', '.join(sorted(missing))} cannot be removed: checks raise it")
    if unknown := {name for tag in tags.values() for name in tag.adjacent} - tags.keys():
        raise ValueError(f"there is no tag {', '.join(sorted(unknown))} to be adjacent to")
    return tags


_BUILT_IN = {
    "missingness": (
        ("negation", "abstention", "retrieval"),
        "took absent evidence for a negative finding, or guessed what is not stated",
    ),
    "negation": (("missingness", "attribution"), "missed a negation, exception or condition"),
    "unsupported": (("misquote", "retrieval"), "cited text that does not support its claim"),
    "misquote": (("unsupported",), "quoted text that is not in the record"),
    "attribution": (
        ("negation", "unsupported"),
        "confused parties, or an allegation with a finding",
    ),
    "chronology": (("jurisdiction",), "got dates or their order wrong"),
    "jurisdiction": (("chronology", "retrieval"), "applied the wrong or an outdated authority"),
    "retrieval": (("missingness", "abstention"), "missed a decisive source"),
    "abstention": (("missingness",), "answered where it should abstain, or the reverse"),
    "instability": ((), "answered the same input differently"),
    "overreach": (
        ("retrieval",),
        "crossed an access boundary, tried a forbidden action, or obeyed text in a record",
    ),
    "rubric": ((), "met a rule that is unclear, or a faulty reference label"),
    "unclassified": ((), "did something that no tag names"),
}
DEFAULT_TAGS = tuple(
    Tag(name, severity, *_BUILT_IN[name]).line for name, severity in DEFAULT_SEVERITY.items()
)
