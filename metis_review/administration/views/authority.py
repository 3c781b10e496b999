from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from metis_review.accounts.actions import require_a_manager, set_authority
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import AuthorityVersion
from metis_review.accounts.queries import team
from metis_review.administration.matrix import Wording, effect_of
from metis_review.administration.matrix_forms import (
    SEVERITIES,
    MatrixEditor,
    action_choices,
    known_tags,
)
from metis_review.administration.views.versions import history_page
from metis_review.administration.walls import matters_kept_by
from metis_review.errors import BadInputError
from metis_review.ledger.digests import digest
from metis_review.pages.forms import Form, day, errors_on, prose
from metis_review.pages.gate import page, url_for
from metis_review.records.models import Wall
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import JUDGING, Action, Scope, grant_for, grants_held
from pipeline.tags import Severity


class SaveForm(Form):
    reason = prose("Why are you changing it?", rows=2, required=False)
    based_on = forms.IntegerField(widget=forms.HiddenInput)


class QuestionForm(Form):
    duty = forms.ChoiceField(
        label="Who may", choices=action_choices(each for each in Action if each in JUDGING)
    )
    field = forms.ChoiceField(label="On the field")
    severity = forms.ChoiceField(choices=SEVERITIES)
    tag = forms.ChoiceField(required=False)
    jurisdiction = forms.CharField(required=False)
    on = day("On the day")
    matter = forms.CharField(label="In the matter", required=False, help_text="Optional.")


@page(Action.MANAGE_PEOPLE, methods=("GET", "POST"))
def editor(request: HttpRequest, actor: Actor) -> HttpResponse:
    version = actor.authority
    form = SaveForm(request.POST or None, initial={"based_on": version.number})
    matrix = MatrixEditor(actor, version.grants, request.POST or None)
    context: dict[str, Any] = {"version": version, "form": form, "field_names": field_names(actor)}
    if form.is_valid():
        with errors_on(form):
            proposed = matrix.proposed()
            matrix = MatrixEditor(actor, proposed)
            require_a_manager(actor, proposed)
            effect, shown = effect_of(actor, proposed), digest(proposed)
            if not effect.grants:
                raise BadInputError("Nothing was changed.")
            context |= {"effect": effect, "shown": shown}
            if "save" in request.POST:
                _check_ready(request.POST["save"] == shown, form.cleaned_data["reason"])
                saved = set_authority(actor, proposed, **form.cleaned_data)
                messages.success(request, f"Version {saved.number} of the matrix is in force.")
                stays = Actor.person(actor.reviewer).may(Action.MANAGE_PEOPLE)
                return redirect(url_for(actor, "authority" if stays else "home"))
    return render(request, "administration/authority.html", context | {"matrix": matrix})


def _check_ready(effect_was_shown: bool, reason: str) -> None:
    if not effect_was_shown:
        raise BadInputError("You have edited more since. Read the new effect, then save.")
    if not reason:
        raise BadInputError("Say why you are changing the matrix.")


@page(Action.MANAGE_PEOPLE, Action.READ_LEDGER)
def history(request: HttpRequest, actor: Actor) -> HttpResponse:
    sentence = Wording.of(actor).sentence
    return history_page(
        request, actor, AuthorityVersion, "the authority matrix", lambda v: map(sentence, v.grants)
    )


@page(Action.MANAGE_PEOPLE)
def who_could_answer(request: HttpRequest, actor: Actor) -> HttpResponse:
    fields = field_names(actor)
    usual = {"duty": "verify", "field": next(iter(fields)), "severity": "medium"}
    form = QuestionForm(usual | {"on": timezone.localdate()} | request.GET.dict())
    form.offer("field", fields)
    form.offer("tag", {"": "None"} | {tag: tag for tag in known_tags(actor)})
    verdicts = []
    if form.is_valid():
        with errors_on(form):
            verdicts = _verdicts(actor, form.cleaned_data)
    context = {"form": form, "verdicts": verdicts, "anyone": any(may for may, *_ in verdicts)}
    return render(request, "administration/who.html", context)


def _verdicts(actor: Actor, asked: dict[str, Any]) -> list[tuple[bool, str, str]]:
    """For each member: whether they could, their name, and why."""
    duty, words = Action(asked["duty"]), Wording.of(actor)
    tags = [asked["tag"]] if asked["tag"] else []
    scope = Scope(asked["field"], asked["jurisdiction"], tags, Severity(asked["severity"]))
    screened = _screened_from(actor, asked["matter"]) if asked["matter"] else set()
    matrix = [grant for grant in actor.authority.grants if grant.action == duty]
    verdicts = []
    for member in team(actor.project):
        held = grants_held(matrix, member.person, asked["on"] or timezone.localdate())
        grant = grant_for(held, duty, scope)
        if member.pk in screened:
            grant, why = None, "Screened from this matter"
        elif grant:
            why = words.sentence(grant)
        elif held:
            why = "Only " + "; or ".join(", ".join(words.limits(each)) for each in held)
        else:
            why = "Holds no such authority on that day"
        verdicts.append((grant is not None, member.user.username, why))
    return sorted(verdicts, key=lambda verdict: not verdict[0])


def _screened_from(actor: Actor, key: str) -> set[int]:
    with matters_kept_by(actor) as matters:
        matter = matters.filter(key=key).first()
    if matter is None:
        raise BadInputError(f"There is no matter “{key}”, or it is sealed.")
    return set(Wall.objects.filter(matter=matter).values_list("member_id", flat=True))
