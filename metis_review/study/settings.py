from typing import Annotated

import pydantic

from pipeline.contracts import Value


class Settings(Value):
    budget: Annotated[float, pydantic.Field(gt=0, le=1)] = 0.1  # the share of cases reviewed
    seed: int = 0
    minutes_per_question: Annotated[float, pydantic.Field(gt=0, le=600)] = 3
