"""What a validator looks at."""

from dataclasses import dataclass

from pipeline.candidates import CandidateConfig
from pipeline.contracts import Answer, Document
from pipeline.rubric import Field, Rubric


@dataclass(frozen=True)
class Subject:
    rubric: Rubric
    field: Field
    document: Document
    answer: Answer
    config: CandidateConfig | None  # None for imported outputs
