"""Second opinions on an answer. A rating can raise a question; it never settles one."""

from collections.abc import Mapping
from typing import Annotated, Any

import pydantic

from pipeline.environment import Environment
from pipeline.judges.anthropic import AnthropicJudgeConfig
from pipeline.judges.judge import Judge
from pipeline.judges.local import LocalJudgeConfig
from pipeline.judges.recorded import RecordedJudgeConfig

JudgeConfig = LocalJudgeConfig | AnthropicJudgeConfig | RecordedJudgeConfig

_ByBackend = Annotated[JudgeConfig, pydantic.Field(discriminator="backend")]
_CONFIGS: pydantic.TypeAdapter[JudgeConfig] = pydantic.TypeAdapter(
    _ByBackend,
    config=pydantic.ConfigDict(title="judge", hide_input_in_errors=True),
)


def parse_config(mapping: Mapping[str, Any]) -> JudgeConfig:
    return _CONFIGS.validate_python(mapping)


def open_judge(config: JudgeConfig, environment: Environment) -> Judge:
    """A judge that threads may share. This and its methods may raise UnavailableError."""
    return Judge(config.open(environment))
