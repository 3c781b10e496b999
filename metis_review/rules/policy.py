"""The numbers that a project's admin may set. Titles and descriptions are shown on the form."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Self

import pydantic
from pydantic import Field

from metis_review.rules.failure_tags import DEFAULT_TAGS, Tag, parse_tags
from pipeline.contracts import Check
from pipeline.tags import Severity, worst


def _priced(line: str) -> str:
    if not re.fullmatch(r"\S+( +[0-9]{1,6}(\.[0-9]{1,6})?){2}", line):
        raise ValueError(f"“{line}” is not a name and two prices, such as “my-model 3 15”.")
    return line


def _address(line: str) -> str:
    if not re.fullmatch(r"https?://\S+", line):
        raise ValueError(f"“{line}” is not a whole address, such as https://api.anthropic.com.")
    return line


def _variable_and_address(line: str) -> str:
    """The line is not quoted, as it may be a key. Auditors read the policy, for good."""
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*_API_KEY +https?://\S+", line):
        raise ValueError(
            "Never put a key itself here. Give the name of the variable that holds it on the "
            "server, which ends in _API_KEY, then a space and the provider's address."
        )
    return line


PricedModel = Annotated[str, pydantic.AfterValidator(_priced)]
Address = Annotated[str, pydantic.AfterValidator(_address)]
KeyUse = Annotated[str, pydantic.AfterValidator(_variable_and_address)]


class Policy(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")

    second_opinion_share: float = Field(
        default=0.05,
        ge=0,
        le=1,
        title="Share of routine answers that get a second opinion",
        description="Drawn at random. 0.05 is one in twenty.",
    )
    audit_share: float = Field(
        default=0.1,
        ge=0,
        le=0.5,
        title="Share of each week's review time for random spot checks and audits",
        description="They find what no signal points to. Only an audit gives a rate.",
    )
    history_share: float = Field(
        default=0.2,
        ge=0,
        le=0.25,
        title="Least share of it for failures that were severe or recurred",
    )
    unfamiliar_share: float = Field(
        default=0.1,
        ge=0,
        le=0.25,
        title="Least share of it for kinds of answer that nobody has judged",
    )
    sealed_share: float = Field(
        default=0,
        ge=0,
        le=1,
        title="Share of new matters to seal when an import names no partition",
        description="For the command line and the API. The import page suggests it.",
    )
    candidate_under_review: str = Field(
        default="",
        title="Candidate whose errors the queue seeks",
        description="Leave empty for whichever answered a case last. Others are second opinions.",
    )
    days_to_answer: int = Field(
        default=7, ge=1, le=365, title="Days until a required question is due"
    )
    lease_minutes: int = Field(
        default=15,
        ge=2,
        le=480,
        title="Minutes that an idle reviewer keeps a question",
        description="After that, someone else may be offered it. The draft is kept.",
    )
    decision_valid_days: int | None = Field(
        default=None,
        ge=1,
        le=36_500,
        title="Days until a decision expires",
        description="Leave empty to let decisions stand until a reviewer gives them an end.",
    )
    escalations_at_once: int = Field(
        default=5,
        ge=0,
        le=100,
        title="Escalations under way at once",
        description="The others queue. A critical signal or a real incident never does.",
    )
    most_required_questions: int = Field(
        default=20,
        ge=1,
        le=1000,
        title="Required questions open at once",
        description="Escalations ask more as these are answered. A first case is always asked.",
    )
    repeats: int = Field(
        default=3, ge=1, le=20, title="Times that an escalation's first case is put to the agent"
    )
    family_size: int = Field(default=20, ge=2, le=200, title="Edited copies in one escalation")
    family_roots: int = Field(default=5, ge=1, le=20, title="Matters that they must come from")
    roots_to_widen: int = Field(
        default=2,
        ge=1,
        le=20,
        title="Matters with a confirmed defect before real records are checked",
        description="One is enough where it contradicts a rule of high severity.",
    )
    slice_affected: int = Field(
        default=30, ge=1, le=500, title="Real records to check that got the same answer"
    )
    slice_comparison: int = Field(
        default=30, ge=1, le=500, title="Real records to compare them with"
    )
    escalation_attempts: int = Field(
        default=300,
        ge=0,
        le=100_000,
        title="Attempts that one escalation may spend on one version",
        description="When they are spent it holds, and never passes.",
    )
    escalation_dollars: float = Field(
        default=2,
        ge=0,
        le=100_000,
        title="US dollars that one escalation may spend on one version",
    )
    failure_tags: tuple[str, ...] = Field(
        default=DEFAULT_TAGS,
        title="Failure tags",
        description="One a line: name | severity | adjacent tags | what the agent did. "
        "The Failure tags tab edits them one at a time.",
    )
    allowed_destinations: tuple[Address, ...] = Field(
        default=(),
        title="Addresses that records may be sent to",
        description="One a line, such as https://api.anthropic.com. A candidate or judge "
        "elsewhere cannot run until it is listed.",
    )
    rewording_model: str = Field(
        default="",
        title="Model that rewords sentences for variants",
        description="The name of a judge or candidate that calls a language model at one of those "
        "addresses. Leave empty to make variants without a model.",
    )
    rewording_budget: float = Field(
        default=1, ge=0, le=1000, title="US dollars that rewording may cost for one family"
    )
    allowed_keys: tuple[KeyUse, ...] = Field(
        default=("ANTHROPIC_API_KEY https://api.anthropic.com",),
        title="Keys that a new candidate or judge may use",
        description="One a line: the variable that holds the key on the server, a space, "
        "and the one address that it may be sent to.",
    )
    model_prices: tuple[PricedModel, ...] = Field(
        default=("claude-sonnet-5-6 3 15",),
        title="Models that they may use, and their prices",
        description="One a line: the model's name, then US dollars for a million tokens read and "
        "for a million written. Budgets rest on these, so check them with your provider.",
    )
    webhook_url: str = Field(
        default="",
        title="Address that is told of holds and revocations",
        description="It gets signed notices, which hold no record. Leave it empty for none.",
    )

    @pydantic.field_validator("webhook_url")
    @classmethod
    def _is_a_web_address(cls, address: str) -> str:
        return address and str(pydantic.HttpUrl(address))

    @pydantic.field_validator("failure_tags")
    @classmethod
    def _tags_make_sense(cls, lines: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(tag.line for tag in parse_tags(lines).values())

    @pydantic.model_validator(mode="after")
    def _a_family_can_be_made(self) -> Self:
        if self.family_size < 2 * self.family_roots:
            raise ValueError("allow at least two edited copies for each matter that they come from")
        return self

    @property
    def tags(self) -> Mapping[str, Tag]:
        return _parsed(self.failure_tags)

    def is_serious(self, tags: Iterable[str]) -> bool:
        return self.severity_of(tags).rank >= Severity.HIGH.rank

    def graded(self, checks: Iterable[Check]) -> list[Check]:
        """A validator knows only the built-in severity of the tag that it raises."""
        return [
            check.model_copy(update={"severity": self.severity_of(check.tags)})
            if check.tags
            else check
            for check in checks
        ]

    def severity_of(self, tags: Iterable[str]) -> Severity:
        known = self.tags
        return worst(known[tag].severity if tag in known else Severity.MEDIUM for tag in tags)


_parsed = lru_cache(maxsize=32)(parse_tags)
