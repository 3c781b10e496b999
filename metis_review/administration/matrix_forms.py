"""The matrix as forms: a grid of ticks for outright grants, and a form for each limited one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pydantic
from django import forms
from django.http import QueryDict

from metis_review.accounts.actor import Actor
from metis_review.administration.matrix import Wording
from metis_review.errors import BadInputError
from metis_review.formats.problems import describe
from metis_review.pages.forms import Form, day, prose
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import NEVER_FOR_DEVELOPERS, Action, Grant, Role
from pipeline.tags import Severity

MOST_LIMITED_GRANTS = 60  # a form with more would pass Django's limit on fields
SEVERITIES = [(each.value, each.capitalize()) for each in reversed(Severity)]


def action_choices(actions: Iterable[Action]) -> list[tuple[str, str]]:
    return [(each.value, each.phrase[0].upper() + each.phrase[1:]) for each in actions]


def known_tags(actor: Actor) -> list[str]:
    in_rules = (tag for rule in current_rubric(actor).rubric.rules for tag in rule.tags)
    in_grants = (tag for grant in actor.authority.grants for tag in grant.tags)
    return sorted({*actor.policy.tags, *in_rules, *in_grants})


def _holder(grant: Grant) -> str:
    return str(grant.role or grant.person)


def _grant(holder: str, **terms: Any) -> Grant:
    return Grant.model_validate({"person" if holder.isdecimal() else "role": holder} | terms)


def _ticks(label: str) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, required=False, widget=forms.CheckboxSelectMultiple({"class": "ticks"})
    )


class GrantForm(Form):
    holder = forms.ChoiceField(label="Who")
    action = forms.ChoiceField(label="May", choices=[("", "Choose…"), *action_choices(Action)])
    up_to = forms.ChoiceField(label="Highest severity", choices=SEVERITIES, initial="critical")
    valid_from = day("First day")
    valid_until = day("Last day")
    jurisdictions = prose(
        "Only in these jurisdictions",
        rows=2,
        required=False,
        help_text="One a line, spelt as on the records. Leave empty for all.",
    )
    only_fields = _ticks("Only on these fields")
    tags = _ticks("Only with one of these tags")

    def __init__(self, *args: Any, choices: dict[str, Any], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, offered in choices.items():
            self.offer(name, offered)
        self.grant: Grant | None = None

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        places = filter(None, map(str.strip, given["jurisdictions"].splitlines()))
        try:
            self.grant = _grant(
                given["holder"],
                jurisdictions=tuple(places),
                fields=given["only_fields"],
                **{k: given[k] for k in ("action", "up_to", "valid_from", "valid_until", "tags")},
            )
        except pydantic.ValidationError as error:
            raise forms.ValidationError(describe(error)) from None


GrantForms = forms.formset_factory(
    GrantForm,
    can_delete=True,
    can_delete_extra=False,
    max_num=MOST_LIMITED_GRANTS,
    validate_max=True,
)


@dataclass(frozen=True)
class Cell:
    value: str
    holder: str
    ticked: bool
    forbidden: bool
    limits: list[str]


class MatrixEditor:
    """Shows `grants`; given `data`, it shows and reads what was sent instead."""

    def __init__(
        self, actor: Actor, grants: Sequence[Grant], data: QueryDict | None = None
    ) -> None:
        self.words = words = Wording.of(actor)
        self.limited = [grant for grant in grants if words.limits(grant)]
        outright = [f"{_holder(g)}:{g.action}" for g in grants if not words.limits(g)]
        self.ticked = outright if data is None else data.getlist("outright")
        roles = {role.value: role.capitalize() for role in Role}
        people = {str(person): name for person, name in words.people.items()}
        self.holders = roles | people
        named = {*map(_holder, self.limited), *(tick.partition(":")[0] for tick in self.ticked)}
        self.columns = roles | {key: f"Only {who}" for key, who in people.items() if key in named}
        once_in_rubric = {field: field for g in actor.authority.grants for field in g.fields}
        choices = {
            "holder": {"": "Choose…", "A role": roles, "One person": people},
            "only_fields": once_in_rubric | words.fields,
            "tags": {tag: tag for tag in known_tags(actor)},
        }
        initial = [_as_initial(grant) for grant in self.limited] if data is None else None
        self.formset = GrantForms(data, initial=initial, form_kwargs={"choices": choices})

    def rows(self) -> list[tuple[Action, list[Cell]]]:
        return [(action, [self._cell(each, action) for each in self.columns]) for action in Action]

    def grant_forms(self) -> list[tuple[str, GrantForm]]:
        """Each with its summary. The last is blank, for a new grant."""
        shown = [] if self.formset.is_bound else self.limited
        grants = dict(enumerate(shown))
        return [
            (self.words.sentence(grant) if (grant := form.grant or grants.get(n)) else "", form)
            for n, form in enumerate(self.formset)
        ]

    def proposed(self) -> list[Grant]:
        if not self.formset.is_valid():
            problems = " ".join(map(str, self.formset.non_form_errors()))
            raise BadInputError(problems or "Mend the grant that is marked below.")
        cells = [tick.partition(":") for tick in self.ticked]
        if any(holder not in self.holders for holder, _, _ in cells):
            raise BadInputError("A grant names someone who is not in this project.")
        kept = (form.grant for form in self.formset if not form.cleaned_data.get("DELETE"))
        outright = (_grant(holder, action=action) for holder, _, action in cells)
        return sorted({*outright, *filter(None, kept)}, key=self.words.sentence)

    def _cell(self, holder: str, action: Action) -> Cell:
        value = f"{holder}:{action}"
        here = (g for g in self.limited if (_holder(g), g.action) == (holder, action))
        return Cell(
            value,
            self.holders[holder],
            ticked=value in self.ticked,
            forbidden=holder == Role.DEVELOPER and action in NEVER_FOR_DEVELOPERS,
            limits=[", ".join(self.words.limits(grant)) for grant in here],
        )


def _as_initial(grant: Grant) -> dict[str, Any]:
    return grant.model_dump() | {
        "holder": _holder(grant),
        "jurisdictions": "\n".join(grant.jurisdictions),
        "only_fields": grant.fields,
    }
