"""Starting and resuming runs, and finding attempts."""

from typing import Any

from django import forms

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form
from metis_review.rubrics.queries import field_names
from metis_review.runs.actions.running import LARGEST_BUDGET
from metis_review.runs.models import Candidate, Judge, Machine, Run
from metis_review.runs.planning import MOST_REPEATS
from metis_review.runs.queries import with_answers
from pipeline.contracts import Outcome, Status

ANY = ("", "Any")


class ByName(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self, **options: Any) -> None:
        super().__init__(None, to_field_name="name", **{"empty_label": None} | options)

    def label_from_instance(self, obj: Any) -> str:
        return str(obj.name)


class SeveralByName(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, obj: Any) -> str:
        return str(obj.name)


class ChoosingMachines(Form):
    def choose_among(self, name: str, machines: Any) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = machines


def _runnable(actor: Actor, kind: type[Machine]) -> Any:
    machines = kind._default_manager.filter(project=actor.project, config__isnull=False)
    return machines.order_by("-id")


class BudgetForm(Form):
    budget = forms.DecimalField(
        label="Budget, in US dollars",
        required=False,
        min_value=0,
        max_value=LARGEST_BUDGET,
        decimal_places=2,
        help_text="The run stops before any call that could pass it, and can then be resumed.",
    )


class RunForm(ChoosingMachines):
    candidate = ByName()
    judges = SeveralByName(
        None, label="Judges that then rate its answers", required=False, to_field_name="name"
    )
    repeats = forms.IntegerField(
        label="Attempts on each case",
        min_value=1,
        max_value=MOST_REPEATS,
        help_text="More than one shows whether its answers are stable. The first is scored.",
    )
    variants = forms.BooleanField(label="Cover edited copies (variants) too", required=False)

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(*args)
        self.choose_among("candidate", _runnable(actor, Candidate))
        self.choose_among("judges", _runnable(actor, Judge))


class JudgingForm(ChoosingMachines):
    judge = ByName()
    candidate = ByName(label="Whose answers")
    rival = ByName(
        label="Weigh them against",
        required=False,
        empty_label="Nobody: rate each answer",
        help_text="On cases where the two differ, the judge sees both answers in random order.",
    )
    both_orders = forms.BooleanField(
        label="Show every pair in both orders, not one in five", required=False
    )
    variants = forms.BooleanField(label="Cover edited copies (variants) too", required=False)

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(*args)
        self.choose_among("judge", _runnable(actor, Judge))
        for name in ("candidate", "rival"):
            self.choose_among(name, with_answers(actor.project_id))


class CompareForm(ChoosingMachines):
    incumbent = ByName(label="Before")
    candidate = ByName(label="After")
    against = forms.ChoiceField(
        label="Scored against",
        required=False,
        choices=[("", "Gold, where there is any"), ("model", "A model's labels")],
    )
    cluster = forms.CharField(
        label="Records that it was meant to fix",
        required=False,
        widget=forms.TextInput({"placeholder": "Ids, with commas between"}),
    )

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(*args)
        for name in ("incumbent", "candidate"):
            self.choose_among(name, with_answers(actor.project_id))

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["incumbent"] == self.cleaned_data["candidate"]:
            raise forms.ValidationError("Choose two different candidates.")


class NameFilter(Form):
    q = forms.CharField(label="Name", required=False, widget=forms.SearchInput)


class RunFilter(NameFilter):
    state = forms.ChoiceField(required=False, choices=[ANY, *Run.State.choices])


class AttemptFilter(Form):
    record = forms.CharField(label="Record id", required=False, widget=forms.SearchInput)
    field = forms.ChoiceField(required=False)
    outcome = forms.ChoiceField(
        required=False,
        choices=[ANY, *((each.value, each.replace("_", " ").capitalize()) for each in Outcome)],
    )
    status = forms.ChoiceField(
        label="Critic",
        required=False,
        choices=[ANY, *((each.value, each.capitalize()) for each in Status)],
    )
    critical = forms.BooleanField(label="Critical only", required=False)

    def __init__(self, actor: Actor, *args: Any) -> None:
        super().__init__(*args)
        self.offer("field", [ANY, *field_names(actor).items()])
