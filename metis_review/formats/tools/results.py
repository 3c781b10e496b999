"""What every tool's file comes down to, before it meets a rubric."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pipeline.contracts import Outcome, Step, Verdict

PASSES = {"c", "correct", "pass", "passed", "true", "yes", "1", "1.0"}
FAILS = {"i", "p", "n", "incorrect", "fail", "failed", "false", "no", "0", "0.0"}
SCORED = ("passed", "failed", "unscored", "errored")


@dataclass(frozen=True)
class Score:
    criterion: str
    verdict: Verdict
    reason: str = ""


@dataclass(frozen=True)
class Reply:
    """One machine's answer to one task."""

    candidate: str
    text: str = ""
    outcome: Outcome = Outcome.ANSWERED
    why: str = ""  # there is no answer
    steps: tuple[Step, ...] = ()
    scores: tuple[Score, ...] = ()
    repeat: int = 1
    tokens: int = 0
    seconds: float = 0
    cost: float = 0
    metadata: Mapping[str, Any] = field(default_factory=dict)

    @property
    def answered(self) -> bool:
        return self.outcome == Outcome.ANSWERED and bool(self.text.strip())

    @property
    def result(self) -> str:
        """One of SCORED. A pass needs an answer, and a plain pass from each of its scores."""
        verdicts = {score.verdict for score in self.scores}
        if not self.answered:
            return "errored"
        if Verdict.REJECT in verdicts:
            return "failed"
        return "passed" if verdicts == {Verdict.ACCEPT} else "unscored"


@dataclass(frozen=True)
class Mark:
    """A person's or a model's entry in one control of a labelling form."""

    by: str
    control: str
    values: tuple[str, ...]
    evidence: tuple[dict[str, Any], ...] = ()
    ground_truth: bool = False
    score: float | None = None


@dataclass(frozen=True)
class Task:
    where: str
    name: str  # which, with the text, tells it from every other task
    text: str
    matter: str = ""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    replies: tuple[Reply, ...] = ()
    labels: tuple[Mark, ...] = ()
    predictions: tuple[Mark, ...] = ()

    @property
    def key(self) -> str:
        """The same in every file that holds this task, so that versions meet on one record."""
        return f"{self.name[:200]}-{short_digest(self.text)}"


@dataclass
class Results:
    tool: str
    tasks: list[Task] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)  # what is left out, and how often

    @property
    def candidates(self) -> set[str]:
        replied = {reply.candidate for task in self.tasks for reply in task.replies}
        return replied | {mark.by for task in self.tasks for mark in task.predictions}


def verdict_of(value: object) -> Verdict:
    """Anything but a plain pass or fail is no verdict."""
    word = str(value).strip().lower()
    return Verdict.ACCEPT if word in PASSES else Verdict.REJECT if word in FAILS else Verdict.NONE


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def as_name(text: str) -> str:
    """A name that a candidate or a judge may have."""
    name = re.sub(r"[^\w.+]+", "-", text).strip("-.+") or "unnamed"
    return name if len(name) <= 100 else f"{name[:87]}-{short_digest(name)}"


def as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_document(parts: Mapping[str, Any]) -> str:
    if len(parts) == 1:
        return as_text(*parts.values())
    return "\n\n".join(f"{name}: {as_text(value)}" for name, value in sorted(parts.items()))
