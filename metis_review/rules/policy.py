"""The numbers that a project's admin may set. Titles and descriptions are shown on the form."""

import pydantic
from pydantic import Field


class Policy(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")

    second_opinion_share: float = Field(
        default=0.05,
        ge=0,
        le=1,
        title="Share of routine answers that get a second opinion",
        description="Drawn at random. 0.05 is one in twenty.",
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
    allowed_destinations: tuple[str, ...] = Field(
        default=(),
        title="Addresses that records may be sent to",
        description="One a line. A candidate or judge elsewhere cannot run until it is listed.",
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
    allowed_keys: tuple[str, ...] = Field(
        default=("ANTHROPIC_API_KEY https://api.anthropic.com",),
        title="Keys that a new candidate or judge may use",
        description="One a line: the variable that holds the key on the server, a space, "
        "and the one address that it may be sent to.",
    )
