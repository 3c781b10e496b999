"""What the machine lends to an agent or a judge. None of it changes an answer."""

from dataclasses import dataclass, field
from pathlib import Path

from pipeline.budget import Budget


@dataclass(frozen=True)
class Environment:
    models: Path  # the cache of downloaded and converted models
    budget: Budget = field(default_factory=Budget)
