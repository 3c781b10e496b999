"""The kinds of agent that can be run. To add one, add its config to `CandidateConfig`."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Annotated, Any

import pydantic

from pipeline.agents.command import CommandConfig
from pipeline.agents.http import HttpConfig
from pipeline.backends.anthropic import AnthropicConfig
from pipeline.backends.local.config import LocalConfig
from pipeline.backends.recorded import RecordedConfig
from pipeline.contracts import Agent
from pipeline.environment import Environment
from pipeline.rubric import Rubric

CandidateConfig = LocalConfig | AnthropicConfig | RecordedConfig | CommandConfig | HttpConfig

_ByBackend = Annotated[CandidateConfig, pydantic.Field(discriminator="backend")]
_CONFIGS: pydantic.TypeAdapter[CandidateConfig] = pydantic.TypeAdapter(
    _ByBackend,
    config=pydantic.ConfigDict(title="candidate", hide_input_in_errors=True),
)


def parse_config(mapping: Mapping[str, Any]) -> CandidateConfig:
    return _CONFIGS.validate_python(mapping)


def open_agent(config: CandidateConfig, environment: Environment) -> Agent:
    """An agent that threads may share. This and its `answer` may raise UnavailableError."""
    return config.open(environment)


def estimate_cost(
    config: CandidateConfig, rubric: Rubric, record_lengths: Iterable[int]
) -> Decimal:
    """The likely US dollars for answering every field of records of so many characters."""
    return config.estimate_cost(rubric, record_lengths)
