from typing import Any

from django import forms

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, prose
from metis_review.runs.forms.choices import CandidateField
from metis_review.study.results import ABLATIONS, ARM_NAMES
from metis_review.trials import protocol
from metis_review.trials.models import Stage
from metis_review.trials.protocol import JUDGES_ALONE, REVIEWING_ARMS, Endpoint, Protocol, Unit
from metis_review.trials.queries import able_to_serve


def _people(label: str, help_text: str) -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        label=label,
        help_text=help_text,
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class ProtocolForm(Form):
    candidate = CandidateField(label="Version whose errors are sought")
    matters = forms.IntegerField(
        label="Matters to share among the arms",
        initial=60,
        min_value=1,
        max_value=protocol.MOST_MATTERS,
        help_text="The latest that it has answered and that nobody has reviewed.",
    )
    budget = forms.IntegerField(
        label="Budget of each arm", initial=180, min_value=1, max_value=protocol.MOST_BUDGET
    )
    unit = forms.ChoiceField(label="Counted in", choices=[(each, each) for each in Unit])
    endpoint = forms.ChoiceField(
        label="What decides it (primary endpoint)",
        choices=[(each, f"The share of cases with {each} that escape review") for each in Endpoint],
    )
    drawn = forms.IntegerField(
        label="Cases that the panel audits in each arm",
        initial=100,
        min_value=protocol.LEAST_DRAWN,
        max_value=protocol.MOST_DRAWN,
        help_text="Half flagged and half not. A small sample shows only large differences.",
    )
    controller = _people("The queue", "This product's own order, which learns from each answer.")
    disagreement = _people("Disagreement", "First where a judge objects or a candidate differs.")
    random = _people("Random", "Any case, in a random order.")
    judges_alone = forms.BooleanField(
        label="Add an arm with judges alone, and no reviewer", required=False
    )
    panel = _people(
        "The panel", "Include an attorney, to settle differences. Admins can see who read what."
    )

    def __init__(self, actor: Actor, data: Any) -> None:
        super().__init__(data)
        CandidateField.offer_on(self, actor)
        self.fields.update({arm: _people(ARM_NAMES[arm], "") for arm in ABLATIONS})
        people = [(member.user_id, member.user.username) for member in able_to_serve(actor)]
        for name in (*REVIEWING_ARMS, "panel"):
            self.offer(name, people)

    @property
    def ablations(self) -> list[forms.BoundField]:
        return [self[arm] for arm in ABLATIONS]

    def protocol(self) -> Protocol:
        given = self.cleaned_data
        reviewers = {arm: given[arm] for arm in REVIEWING_ARMS if given[arm]}
        if given["judges_alone"]:
            reviewers[JUDGES_ALONE] = ()
        terms = {name: given[name] for name in Protocol.model_fields if name in given}
        return Protocol(reviewers=reviewers, **terms)


class AbandonForm(Form):
    reason = prose("Why", rows=2)


class StageForm(Form):
    stage = forms.ChoiceField(choices=[(Stage.REVIEWING, ""), (Stage.AUDITING, "")])


class Search(Form):
    q = forms.CharField(label="Version", required=False, max_length=300)
    stage = forms.ChoiceField(choices=[("", "Any"), *Stage.choices], required=False)
