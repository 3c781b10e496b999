"""Claude as a judge."""

from typing import Literal

from pipeline.environment import Environment
from pipeline.judges.judge import Assessor
from pipeline.judges.model import CRITERIA, Criteria, ModelAssessor
from pipeline.providers.settings import AnthropicSettings


class AnthropicJudgeConfig(AnthropicSettings):
    sources = ("judges/judge.py", "judges/model.py", "backends/prompts.py", "providers/model.py")

    backend: Literal["anthropic"]
    criteria: Criteria = CRITERIA

    def open(self, environment: Environment) -> Assessor:
        return ModelAssessor(self.open_model(environment), self.criteria)
