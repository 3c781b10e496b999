"""What the configs of all candidates and judges have in common."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Annotated, ClassVar, Literal

import pydantic

from pipeline.contracts import Agent
from pipeline.environment import Environment
from pipeline.rubric import Rubric

Critic = Literal["gated", "open", "off"]
Concurrency = Annotated[int, pydantic.Field(ge=1, le=256)]
# The suffix keeps a config from naming another of the server's secrets, or holding the key itself.
KeyVariable = Annotated[str, pydantic.StringConstraints(pattern=r"^[A-Z][A-Z0-9_]*_API_KEY$")]

USUAL_CHALLENGE_RATE = 0.13

# These change how fast or at what price an answer comes, never the answer.
OPERATIONAL = {"concurrency", "expected_challenge_rate", "api_key_env", "price", "retries"}

DRIVER = ("l4/charter.py", "l4/driver.py", "l4/roles.py", "l4/row.py", "quotes.py", "values.py")
RETRIEVAL = tuple(
    f"text/{name}.py"
    for name in ("bm25", "clauses", "overlap", "paragraphs", "search", "sentences", "terms")
)


class Config(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    # Patterns, under pipeline/, of the files whose prompts and code shape an answer.
    sources: ClassVar[tuple[str, ...]] = ()

    concurrency: Concurrency = 1

    @property
    def destination(self) -> str | None:
        """Where records are sent, or None when they stay on this machine."""
        return None

    def digest(self) -> str:
        settings = self.model_dump(mode="json", exclude=OPERATIONAL)
        identity = json.dumps([settings, _code_version(self.sources)], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()


class AgentConfig(Config):
    critic: Critic = "gated"
    expected_challenge_rate: Annotated[float, pydantic.Field(ge=0, le=1)] = USUAL_CHALLENGE_RATE

    @pydantic.field_validator("critic", mode="before")
    @classmethod
    def _yaml_reads_off_as_false(cls, given: object) -> object:
        return "off" if given is False else given

    @abstractmethod
    def open(self, environment: Environment) -> Agent: ...

    def estimate_cost(self, rubric: Rubric, record_lengths: Iterable[int]) -> Decimal:
        return Decimal(0)


@cache
def _code_version(patterns: tuple[str, ...]) -> str:
    root = Path(__file__).parent
    paths = sorted({path for pattern in patterns for path in root.glob(pattern)})
    code = "\0".join(path.read_text(encoding="utf-8") for path in paths)
    return hashlib.sha256(code.encode()).hexdigest()
