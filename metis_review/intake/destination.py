"""What is asked before any record is sent: its partition, and the share to seal."""

from typing import Any

from django import forms

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, prose
from metis_review.records.models import Partition
from metis_review.records.placement import Draw
from metis_review.rules.authority import Action

USUAL_SHARE = 20
PURPOSES = [
    (Partition.DEVELOPMENT, "Testing and improving the agent (development)"),
    (Partition.PRODUCTION, "Auditing its live work (production)"),
]


class DestinationForm(Form):
    partition = forms.TypedChoiceField(
        label="What are they for?",
        coerce=Partition,
        widget=forms.RadioSelect,
        initial=Partition.DEVELOPMENT,
        choices=PURPOSES,
    )
    percent = forms.IntegerField(
        label="Per cent of the new matters to seal",
        min_value=0,
        max_value=100,
        help_text="Drawn at random, and kept for the final test of a release: nobody can read, run "
        "or audit them until then. This is the only chance, as a matter that anyone could open "
        "cannot be sealed later. Enter 0 to seal none.",
    )
    attestation = prose(
        "Who has seen these matters before?",
        rows=2,
        required=False,
        help_text="Kept with the draw. For example: “Our reviewers, but no developer.”",
    )

    def __init__(self, data: Any, actor: Actor) -> None:
        percent = round(100 * actor.policy.sealed_share) or USUAL_SHARE
        super().__init__(data, initial={"percent": percent})
        if not actor.may(Action.SEAL):
            del self.fields["percent"], self.fields["attestation"]

    def destination(self) -> tuple[Partition, Draw | None]:
        given = self.cleaned_data
        share = given.get("percent", 0) / 100
        return given["partition"], Draw.of(share, None, given["attestation"]) if share else None
