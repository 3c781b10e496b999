from django import forms

from metis_review.admission.queries import BATCH_STATES
from metis_review.admission.terms import MOST_MATTERS
from metis_review.pages.forms import Form, prose

ANY_FILE = (
    "JSON Lines, CSV or Excel, with the columns record, field and label. "
    "Lines about records outside this batch are passed over."
)


class BatchForm(Form):
    matters = forms.IntegerField(label="Matters to draw", min_value=1, max_value=MOST_MATTERS)
    attestation = prose(
        "Who has seen the sealed matters before?",
        rows=2,
        help_text="Only custodians read this, and it can never be changed.",
    )
    was_exposed = forms.BooleanField(
        label="A developer or an agent may have seen them, so they cannot admit a candidate",
        required=False,
    )


class BatchFilter(Form):
    q = forms.CharField(label="Number or candidate", required=False)
    state = forms.ChoiceField(
        choices=[("", "Any"), *((name, name.capitalize()) for name in BATCH_STATES)], required=False
    )


class AssignForm(Form):
    user_ids = forms.TypedMultipleChoiceField(
        label="Reviewers",
        coerce=int,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        help_text="Include an attorney, to adjudicate. They will read the sealed text.",
    )
    ask_now = forms.BooleanField(
        label="Ask about every case now, without waiting for a candidate", required=False
    )


class CommitForm(Form):
    nomination = forms.TypedChoiceField(label="Nominated candidate", coerce=int)


class ResumeForm(Form):
    budget = forms.DecimalField(label="New budget, in US dollars", required=False, min_value=0)


class EndForm(Form):
    reason = prose("Why?", rows=2, help_text="Only custodians read this.")


class VoidForm(EndForm):
    affected = forms.MultipleChoiceField(
        label="Fields to label again",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        help_text="With none ticked, all are.",
    )


class AnswersForm(Form):
    version = forms.TypedChoiceField(
        label="Whose answers", coerce=int, help_text="Once imported, they cannot be replaced."
    )
    file = forms.FileField(label="File of answers", help_text=ANY_FILE)


class LabelsForm(Form):
    file = forms.FileField(label="File of labels", help_text=ANY_FILE)
    source = forms.CharField(label="Who made them?", max_length=500)
    blind = forms.BooleanField(label="People made them, without sight of any machine's answer")
