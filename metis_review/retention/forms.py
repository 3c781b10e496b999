from django import forms
from django.contrib.postgres.forms import SimpleArrayField

from metis_review.pages.forms import Form, day, prose
from metis_review.retention.actions import MOST_AT_ONCE
from metis_review.retention.steps import Kind

SHOWN = [
    ("", "All"),
    ("due", "Past their date"),
    ("undated", "With no date"),
    ("held", "Under legal hold"),
    ("ordered", "Waiting to be purged"),
    ("purged", "Purged"),
]


class MatterFilters(Form):
    q = forms.CharField(label="Name", required=False, max_length=300)
    show = forms.ChoiceField(choices=SHOWN, required=False)


class ReasonForm(Form):
    reason = prose("Why", rows=2)


class DateForm(ReasonForm):
    keep_until = day("Keep through", help_text="Leave this empty to set no date.")
    field_order = ["keep_until"]


class PurgeForm(ReasonForm):
    name = forms.CharField()

    def expect(self, words: str, what: str) -> None:
        self._expected, self._what = words, what
        self.fields["name"].label = f"To confirm, type {what}"

    def clean_name(self) -> None:
        typed, expected = (
            each.replace(",", "") for each in (self.cleaned_data["name"], self._expected)
        )
        if typed.split() != expected.split():
            raise forms.ValidationError(f"That is not {self._what}. Nothing was purged.")


class ChosenForm(Form):
    """The very matters that were shown, whatever matches the filters by the time it is sent."""

    matters = SimpleArrayField(
        forms.IntegerField(), max_length=MOST_AT_ONCE, widget=forms.HiddenInput
    )


# By the name that a page gives each step.
STEP_FORMS: dict[str, tuple[Kind, type[ReasonForm]]] = {
    "date": (Kind.DATE_SET, DateForm),
    "hold": (Kind.HELD, ReasonForm),
    "lift": (Kind.HOLD_LIFTED, ReasonForm),
    "purge": (Kind.PURGE_ORDERED, PurgeForm),
    "cancel": (Kind.PURGE_CANCELLED, ReasonForm),
}
