"""What the machine lends to an agent or a judge, apart from its config."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.budget import Budget
from pipeline.contracts import Document


@dataclass(frozen=True)
class Environment:
    models: Path  # the cache of downloaded and converted models
    budget: Budget = field(default_factory=Budget)
    private: tuple[Path, ...] = ()  # folders that no sandboxed agent may see, besides the cache
    # The other records of a record's matter that an agent may read.
    matter_records: Callable[[Document], Sequence[Document]] = lambda document: ()
