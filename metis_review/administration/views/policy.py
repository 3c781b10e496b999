from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actions import set_policy
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.administration.policy_form import (
    PROVIDERS,
    STEERING,
    PolicyForm,
    Sections,
    in_words,
)
from metis_review.administration.views.versions import history_page
from metis_review.errors import BadInputError
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import page
from metis_review.rules.authority import Action
from metis_review.runs.destinations import barred


@page(Action.MANAGE_POLICY, methods=("GET", "POST"))
def policy(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _edit(request, actor, STEERING, "administration/policy.html")


@page(Action.MANAGE_POLICY, methods=("GET", "POST"))
def providers(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _edit(request, actor, PROVIDERS, "administration/providers.html", barred=barred(actor))


def _edit(
    request: HttpRequest, actor: Actor, sections: Sections, template: str, **context: object
) -> HttpResponse:
    version = actor.in_force(PolicyVersion)
    form = PolicyForm(request.POST or None, version, sections)
    if form.is_valid():
        with errors_on(form):
            if form.policy == version.policy:
                raise BadInputError("Nothing was changed.")
            given = form.cleaned_data
            saved = set_policy(actor, form.policy, given["reason"], based_on=given["based_on"])
            messages.success(request, f"Version {saved.number} of the policy is in force.")
            return redirect(request.path)
    return render(request, template, context | {"form": form, "version": version})


@page(Action.MANAGE_POLICY, Action.READ_LEDGER)
def history(request: HttpRequest, actor: Actor) -> HttpResponse:
    return history_page(
        request, actor, PolicyVersion, "the policy", lambda version: in_words(version.policy)
    )
