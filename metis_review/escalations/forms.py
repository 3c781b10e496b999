from django import forms

from metis_review.pages.forms import Form, prose
from metis_review.rules.escalation.terms import End, Stage
from pipeline.tags import Severity

SEVERITIES = [(each.value, each.capitalize()) for each in Severity]


class Filters(Form):
    q = forms.CharField(label="Field or tag", required=False, max_length=100)
    stage = forms.ChoiceField(
        label="State",
        required=False,
        choices=[("", "Any"), *((each.value, each.capitalize()) for each in (*Stage, *End))],
    )
    version = forms.ChoiceField(label="Version", required=False)


class SignForm(Form):
    seen = forms.IntegerField(widget=forms.HiddenInput)
    end = forms.ChoiceField(label="It ends as", widget=forms.RadioSelect)
    reason = prose("Why, and how far it reaches", rows=2)


class RepairForm(Form):
    candidate = forms.ChoiceField(label="The version that holds the repair")
    description = prose("What it changes")
    what_changed = prose(
        "What has changed since the last repair was rejected",
        rows=2,
        help_text="Another model, other retrieval, a new rule…",
    )


class IncidentForm(Form):
    record = forms.CharField(
        label="The record's id",
        max_length=1000,
        help_text="As it was imported. Import the record first if it is not here.",
    )
    field = forms.ChoiceField(label="The question that it got wrong")
    candidate = forms.ChoiceField(label="The version")
    tag = forms.ChoiceField(label="The agent…")
    severity = forms.ChoiceField(
        label="Severity",
        choices=[(Severity.LOW.value, "As usual for this kind"), *SEVERITIES[2:]],
        help_text="A critical incident holds the version's release at once.",
    )
    answer = forms.CharField(
        label="What it answered",
        required=False,
        max_length=1000,
        help_text="If you know. It counts even if the agent does not do it again.",
    )
    description = prose("What happened", help_text="Reviewers read this only after answering.")


class TagForm(Form):
    name = forms.SlugField(label="Name", max_length=40)
    meaning = forms.CharField(label="The agent…", max_length=300)
    severity = forms.ChoiceField(label="Severity, once confirmed", choices=SEVERITIES)
    adjacent = forms.MultipleChoiceField(
        label="Adjacent tags",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        help_text="What a repair of this failure might disturb. The release suite covers them.",
    )
    reason = prose("Why are you changing it?", rows=2)
