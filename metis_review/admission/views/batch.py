from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.admission import forms, pool, queries
from metis_review.admission.access import access_admission, access_batch
from metis_review.admission.actions import admitting, batching
from metis_review.admission.models import Nomination
from metis_review.audits.queries import count_stranded, progress
from metis_review.pages.gate import go_to, is_htmx, page, url_for
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.runs.models import Run


@page(Action.SEAL)
def batch(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    """Even the custodian's page gives counts alone, and no matter's name or text."""
    batch = access_batch(actor, batch_id)
    work = batch.labelling
    context: dict[str, Any] = {
        "batch": batch,
        "progress": progress(work),
        "stranded": 0 if work.closed else count_stranded(actor, work),
        "assign": _assign_form(actor, initial={"user_ids": work.reviewers}),
        "commit": _commit_form(actor),
        "nominations": _waiting(actor),
        "labels": forms.LabelsForm(auto_id="labels_%s"),
        "reserves": queries.reserves(actor),
    }
    if admission := queries.admissions(actor).filter(batch=batch).first():
        stage = queries.stage_of(admission)
        if is_htmx(request) and stage != queries.Stage.UNDER_WAY:  # other things can now be done
            return go_to(request, request.path)
        del context["assign"].fields["ask_now"]  # the plan has since said which cases are asked
        awaited = queries.answers_awaited(admission)
        answers = forms.AnswersForm()
        answers.offer("version", [("", "Choose…"), *((each.pk, each.name) for each, _ in awaited)])
        context |= {
            "admission": admission,
            "stage": stage,
            "runs": Run.objects.filter(pk__in=admission.run_ids).defer("cases").order_by("id"),
            "awaited": awaited,
            "answers": answers,
            "resume": forms.ResumeForm(),
            "abandon": forms.EndForm(),
            "void": _void_form(actor),
        }
    else:
        context["is_entangled"] = pool.is_entangled(batch)
    return render(request, "admission/batch.html", context)


@page(Action.SEAL, methods=("POST",))
def assign(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    given = _assign_form(actor, request.POST).accepted()
    batching.assign(actor, access_batch(actor, batch_id), **given)
    return back_to(request, actor, batch_id, "The reviewers are saved.")


@page(Action.SEAL, methods=("POST",))
def commit(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    chosen = _commit_form(actor, request.POST).accepted()["nomination"]
    admitting.commit(
        actor, access_batch(actor, batch_id), queries.nominations(actor).get(pk=chosen)
    )
    return back_to(request, actor, batch_id, "Committed. This batch is now spent.")


@page(Action.SEAL, methods=("POST",))
def resume(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    given = forms.ResumeForm(request.POST).accepted()
    admitting.resume(actor, access_admission(actor, batch_id), **given)
    return back_to(request, actor, batch_id, "The run goes on.")


@page(Action.SEAL, methods=("POST",))
def close(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    admitting.close_labelling(actor, access_admission(actor, batch_id))
    return back_to(request, actor, batch_id, "It will be scored as it stands.")


@page(Action.SEAL, methods=("POST",))
def abandon(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    given = forms.EndForm(request.POST).accepted()
    admitting.abandon(actor, access_admission(actor, batch_id), **given)
    return back_to(request, actor, batch_id, "Abandoned. Neither batch nor budget is refunded.")


@page(Action.SEAL, methods=("POST",))
def void(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    given = _void_form(actor, request.POST).accepted()
    admitting.void(actor, access_admission(actor, batch_id), given["reason"], given["affected"])
    return back_to(request, actor, batch_id, "The comparison is void.")


@page(Action.SEAL, methods=("POST",))
def withdraw(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    batching.withdraw(actor, access_batch(actor, batch_id))
    return back_to(request, actor, batch_id, "Withdrawn. No attempt was spent.")


@page(Action.SEAL, methods=("POST",))
def retire(request: HttpRequest, actor: Actor, batch_id: int) -> HttpResponse:
    retired = batching.retire(actor, access_batch(actor, batch_id))
    return back_to(request, actor, batch_id, f"Retired. {retired.gold:,} labels became gold.")


def back_to(request: HttpRequest, actor: Actor, batch_id: int, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect(url_for(actor, "sealed_batch", batch_id))


def _assign_form(actor: Actor, data: QueryDict | None = None, **options: Any) -> forms.AssignForm:
    form = forms.AssignForm(data, **options)
    members = batching.eligible_reviewers(actor)
    form.offer("user_ids", [(m.user_id, f"{m.user} ({', '.join(m.roles)})") for m in members])
    return form


def _commit_form(actor: Actor, data: QueryDict | None = None) -> forms.CommitForm:
    form = forms.CommitForm(data)
    form.offer("nomination", [(each.pk, each.candidate.name) for each in _waiting(actor)])
    return form


def _waiting(actor: Actor) -> QuerySet[Nomination]:
    return queries.nominations(actor).filter(plan=queries.plan_in_force(actor))


def _void_form(actor: Actor, data: QueryDict | None = None) -> forms.VoidForm:
    form = forms.VoidForm(data, auto_id="void_%s")
    form.offer("affected", field_names(actor).items())
    return form
