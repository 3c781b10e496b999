from typing import Annotated, Literal

import pydantic

from pipeline.configuration import DRIVER, RETRIEVAL, AgentConfig
from pipeline.contracts import Agent
from pipeline.environment import Environment
from pipeline.l4.driver import Driver


class LocalConfig(AgentConfig):
    sources = (*DRIVER, "backends/local/*.py", *RETRIEVAL)

    backend: Literal["local"]
    passages: Annotated[int, pydantic.Field(ge=1, le=20)] = 3  # read for each case
    threshold: Annotated[float, pydantic.Field(gt=0, lt=1)] = 0.5  # from which a passage decides

    def open(self, environment: Environment) -> Agent:
        # These bring numpy and onnxruntime, which reading a config does not need.
        from pipeline.backends.local.backend import LocalBackend
        from pipeline.backends.local.entailment import load_model

        backend = LocalBackend(load_model(environment.models), self.passages, self.threshold)
        return Driver(backend, self.critic)
