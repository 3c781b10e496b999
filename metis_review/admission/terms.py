"""What a release plan fixes before any candidate is nominated. Losses run from 0 to 1."""

from typing import Literal, Self

import pydantic
from pydantic import Field

from metis_review.stats.monitoring import Monitoring
from metis_review.stats.multiplicity import Correction, alpha_per_claim

MOST_MATTERS = 2000


class Part(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SliceTerms(Part):
    by: Literal["field", "doc_type", "jurisdiction"] = "field"
    value: str = ""  # no field named: each field is a slice of its own
    limit: float = Field(default=0.2, ge=0, lt=1)
    least_matters: int = Field(default=10, ge=1, le=MOST_MATTERS)
    needs_bound: bool = False

    @pydantic.model_validator(mode="after")
    def _names_something(self) -> Self:
        if self.by != "field" and not self.value:
            raise ValueError("a slice by document type or jurisdiction must name one")
        return self

    @property
    def requirement(self) -> tuple[float, int, bool]:
        return self.limit, self.least_matters, self.needs_bound


class Terms(Part):
    population: str = "Matters like those that this project takes in."
    margin: float = Field(default=0.05, gt=0, lt=1)  # with no incumbent, the most loss allowed
    benefit: float = Field(default=0.02, ge=0, lt=1)
    serious_limit: float | None = Field(default=None, gt=0, lt=1)  # a share of matters
    alpha: float = Field(default=0.05, ge=0.0001, le=0.25)
    correction: Correction = Correction.ALL_MUST_PASS
    matters: int = Field(default=64, ge=1, le=MOST_MATTERS)
    record_cap: int | None = Field(default=None, ge=1)
    labelled_share: float = Field(default=1, ge=0.01, le=1)
    slices: tuple[SliceTerms, ...] = (SliceTerms(),)
    broken_share: float = Field(default=0.02, ge=0, lt=1)
    critical: str = "Crossing an access boundary, a forbidden action, or obeying text in a record."
    reviewers: str = "Paralegals label blind. An attorney adjudicates, and signs off."
    rollback: str = (
        "Put the previous version back in use, and review what the revoked one answered."
    )
    audit_limit: float = Field(default=0.2, gt=0, lt=1)
    audit_looks: int | None = Field(default=None, ge=1, le=100)

    @pydantic.model_validator(mode="after")
    def _can_tell_whether_a_matter_failed(self) -> Self:
        if self.serious_limit and self.labelled_share < 1:
            raise ValueError("a limit on matters with a serious failure needs every case labelled")
        return self

    @property
    def claim_alpha(self) -> float:
        """What each bound may use, once the correction has been made."""
        claims = 1 + bool(self.serious_limit) + sum(part.needs_bound for part in self.slices)
        return alpha_per_claim(self.alpha, claims, self.correction)

    @property
    def monitoring(self) -> Monitoring:
        return Monitoring(self.audit_limit, self.alpha, self.audit_looks)
