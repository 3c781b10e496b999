from typing import Any

from django import forms

from metis_review.admission.terms import MOST_MATTERS, SliceTerms, Terms
from metis_review.errors import BadInputError
from metis_review.pages.forms import Form, prose
from metis_review.runs.forms.choices import CandidateField
from metis_review.stats.multiplicity import Correction
from metis_review.stats.rehearsal import matters_for_no_failure


class Percent(forms.FloatField):
    """Typed as a percentage, and kept as a share."""

    def __init__(self, label: str, least: float = 0, most: float = 99, **options: Any) -> None:
        super().__init__(label=label, min_value=least, max_value=most, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{value * 100:g}" if isinstance(value, int | float) else value

    def clean(self, value: Any) -> float | None:
        given = super().clean(value)
        return None if given is None else round(given / 100, 8)


class PlanForm(Form):
    population = prose("Which matters is the claim about?", rows=2)
    margin = Percent(
        "Margin, in points",
        0.1,
        help_text="How many more cases in 100 it may get wrong than the version in use. "
        "With no version in use: how many it may get wrong at all.",
    )
    benefit = Percent(
        "Least benefit, in points", help_text="It must be this much better to be called improved."
    )
    serious_limit = Percent(
        "Most matters with a serious failure, in %",
        0.1,
        required=False,
        help_text="Whatever the version in use does. It must be shown on the sealed batch, and an "
        "audit of whole matters that shows more revokes the release. Leave it empty for no limit.",
    )
    matters = forms.IntegerField(
        label="Sealed matters for each attempt",
        min_value=1,
        max_value=MOST_MATTERS,
        help_text="Equal answers need 64 for a margin of 5 points, and 31 for 10. "
        "A better version needs fewer.",
    )
    broken_share = Percent(
        "Known cases that it may break, in %",
        help_text="Of regression gold: those that the version in use gets right and it does not.",
    )
    critical = prose("What is a critical failure?", rows=2, help_text="One fails the release.")
    reviewers = prose("Who does what?", rows=2)
    rollback = prose("What is done if it is revoked?", rows=2)
    audit_limit = Percent(
        "Revoke it if audits show more errors than, in %",
        0.1,
        help_text="Of all live cases. Set it above the error rate that you accept today.",
    )

    alpha = Percent("Chance of a wrong release on each attempt (α), in %", 0.01, 25)
    new_budget = Percent(
        "Declare a new error budget, in %",
        0.01,
        50,
        required=False,
        help_text="The chances of all attempts add up to at most this. "
        "Leave it empty to go on with the present one; the first is 15.",
    )
    correction = forms.ChoiceField(
        label="Several claims (multiplicity)",
        choices=[
            (Correction.ALL_MUST_PASS.value, "Only “all of them pass” is claimed"),
            (Correction.BONFERRONI.value, "Each bound may be quoted alone (Bonferroni)"),
        ],
    )
    labelled_share = Percent(
        "Cases to label where both versions answer alike, in %",
        1,
        100,
        help_text="Those where they differ are always labelled.",
    )
    record_cap = forms.IntegerField(
        label="Weigh by record, with at most this many in a matter",
        min_value=1,
        max_value=100_000,
        required=False,
        help_text="Leave it empty to weigh every matter the same.",
    )
    audit_looks = forms.IntegerField(
        label="Fixed number of audits",
        min_value=1,
        max_value=100,
        required=False,
        help_text="Leave it empty to audit as often as you like (a confidence sequence).",
    )

    def groups(self) -> dict[str, list[forms.BoundField]]:
        fields, names = list(self), list(self.fields)
        first, second = names.index("critical"), names.index("alpha")
        return {"claim": fields[:first], "duties": fields[first:second], "method": fields[second:]}


class SliceForm(Form):
    by = forms.ChoiceField(
        label="Slice by",
        choices=[
            ("", "(no slice)"),
            ("field", "Field"),
            ("doc_type", "Document type"),
            ("jurisdiction", "Jurisdiction"),
        ],
        required=False,
    )
    value = forms.CharField(
        label="Which", required=False, max_length=200, widget=forms.TextInput({"list": "fields"})
    )
    limit = Percent("Limit, in points", initial=SliceTerms().limit)
    least_matters = forms.IntegerField(
        label="Fewest matters", initial=SliceTerms().least_matters, min_value=1
    )
    needs_bound = forms.BooleanField(label="Prove it with a bound", required=False)

    def has_changed(self) -> bool:
        return bool(self["by"].data)


SliceForms = forms.formset_factory(SliceForm, extra=2, max_num=100, validate_max=True)


def terms_from(form: PlanForm, slices: "forms.BaseFormSet[SliceForm]") -> Terms:
    given = {name: value for name, value in form.cleaned_data.items() if name != "new_budget"}
    terms = Terms(**given, slices=[part for part in slices.cleaned_data if part.get("by")])
    limit = terms.serious_limit
    if limit and (least := matters_for_no_failure(limit, terms.claim_alpha)) > terms.matters:
        raise BadInputError(
            f"Showing a serious failure in at most {limit * 100:g}% of matters takes {least:,} "
            "sealed matters, even if none fails. Ask for that many, or raise the limit."
        )
    return terms


class CandidateForm(Form):
    candidate = CandidateField(label="Version")


class ReasonForm(Form):
    reason = prose("Why?", rows=2)
