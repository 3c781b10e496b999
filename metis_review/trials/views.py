from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from metis_review.accounts.actor import Actor
from metis_review.accounts.queries import usernames
from metis_review.audits import queries as audits
from metis_review.pages.downloads import saved_as
from metis_review.pages.forms import errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.rules.authority import Action
from metis_review.study.plot import Effort, plot
from metis_review.study.results import ARM_NAMES
from metis_review.study.track_record import TrackRecord, track_record
from metis_review.trials import actions, queries
from metis_review.trials.forms import AbandonForm, ProtocolForm, Search, StageForm
from metis_review.trials.models import Stage, Trial
from metis_review.trials.protocol import JUDGES_ALONE
from metis_review.trials.results import Findings

READERS = (Action.STUDY, Action.AUDIT)


@page(*READERS)
def trials(request: HttpRequest, actor: Actor) -> HttpResponse:
    search = Search(request.GET)
    wanted = filters(search)
    rows = queries.project_trials(actor).filter(candidate__name__icontains=wanted.get("q", ""))
    if "stage" in wanted:
        rows = rows.filter(progress__stage=wanted["stage"])
    context = {"page": paged(request, rows), "form": search, "arm_names": ARM_NAMES}
    return render(request, "trials/list.html", context)


@page(Action.AUDIT, methods=("GET", "POST"))
def new_trial(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = ProtocolForm(actor, request.POST or None)
    if form.is_valid():
        with errors_on(form):
            begun = actions.register_trial(actor, form.cleaned_data["candidate"], form.protocol())
            return redirect(url_for(actor, "trial", begun.pk))
    return render(request, "trials/new.html", {"form": form})


@page(*READERS)
def trial(request: HttpRequest, actor: Actor, trial_id: int) -> HttpResponse:
    """Before the end it shows effort alone: no finding, no matter's arm, and not the seed."""
    found = _access(actor, trial_id)
    protocol, progress = found.protocol, found.progress
    context: dict[str, Any] = {
        "trial": found,
        "protocol": protocol,
        "arm_names": ARM_NAMES,
        "people": usernames(actor.project),
        "abandon": AbandonForm(),
    }
    if progress.stage == Stage.REVIEWING:
        able = {member.user_id for member in queries.able_to_serve(actor)}
        context["spent"] = [
            (arm, queries.spent_by(found, arm).measured_in(protocol.unit), able.isdisjoint(people))
            for arm, people in protocol.reviewers.items()
            if arm != JUDGES_ALONE
        ]
    elif progress.stage == Stage.AUDITING:
        context["progress"] = audits.progress(found.labelling)
        context["stranded"] = audits.count_stranded(actor, found.labelling)
    elif progress.stage == Stage.DONE:
        context |= _findings(found) | {"record": _since_it_began(actor, found)}
    return render(request, "trials/trial.html", context)


def _findings(found: Trial) -> dict[str, Any]:
    findings = Findings.model_validate(found.result.content)
    arms = {arm: findings.arms[arm] for arm in found.protocol.arms}
    efforts = {n: Effort(arm.minutes, arm.finds) for n, arm in arms.items() if n != JUDGES_ALONE}
    fields = [
        (field.name, [arm.escaped_by_field[field.id] for arm in arms.values()])
        for field in found.rubric.rubric.fields
    ]
    return {"findings": findings, "arms": arms.items(), "fields": fields, "plot": plot(efforts)}


def _since_it_began(actor: Actor, found: Trial) -> TrackRecord:
    return track_record(actor, Q(created_at__gte=found.created_at))


@page(*READERS)
def download(request: HttpRequest, actor: Actor, trial_id: int) -> HttpResponse:
    found = _access(actor, trial_id, progress__stage=Stage.DONE)
    registered = {"protocol": found.content, "seed": found.seed, "digest": found.digest()}
    headers = saved_as(f"trial-{found.pk}.json")
    since = {"project_since_it_began": _since_it_began(actor, found).as_json()}
    return JsonResponse(registered | found.result.content | since, headers=headers)


@page(Action.AUDIT, methods=("POST",))
def cut_short(request: HttpRequest, actor: Actor, trial_id: int) -> HttpResponse:
    if stage := filters(StageForm(request.POST)).get("stage"):
        actions.cut_short(actor, _access(actor, trial_id), Stage(stage))
    return redirect(url_for(actor, "trial", trial_id))


@page(Action.AUDIT, methods=("POST",))
def abandon(request: HttpRequest, actor: Actor, trial_id: int) -> HttpResponse:
    if reason := filters(AbandonForm(request.POST)).get("reason"):
        actions.abandon_trial(actor, _access(actor, trial_id), reason)
    else:
        messages.error(request, "Say why the trial is abandoned, in under 10,000 characters.")
    return redirect(url_for(actor, "trial", trial_id))


def _access(actor: Actor, trial_id: int, **such_that: str) -> Trial:
    return get_object_or_404(queries.project_trials(actor), pk=trial_id, **such_that)
