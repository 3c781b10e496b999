from typing import Any

from django import forms

from metis_review.accounts.actor import Actor
from metis_review.runs.models import Candidate


class CandidateField(forms.ModelChoiceField):  # type: ignore[type-arg]
    """It offers nothing until `offer_on` has named the project."""

    def __init__(self, *, empty_label: str | None = None, **options: Any) -> None:
        super().__init__(Candidate.objects.none(), empty_label=empty_label, **options)

    def label_from_instance(self, candidate: Candidate) -> str:
        return candidate.name

    @classmethod
    def offer_on(cls, form: forms.BaseForm, actor: Actor) -> None:
        for field in form.fields.values():
            if isinstance(field, cls):
                field.queryset = Candidate.objects.filter(project=actor.project).order_by("-id")
