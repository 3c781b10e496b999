from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actions import set_policy
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.administration.policy_form import PolicyForm, in_words
from metis_review.administration.views.versions import history_page
from metis_review.errors import BadInputError
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import page, url_for
from metis_review.rules.authority import Action


@page(Action.MANAGE_POLICY, methods=("GET", "POST"))
def policy(request: HttpRequest, actor: Actor) -> HttpResponse:
    version = actor.in_force(PolicyVersion)
    now = version.policy.model_dump(mode="json") | {"based_on": version.number}
    form = PolicyForm(request.POST or None, initial=now)
    if form.is_valid():
        with errors_on(form):
            if form.policy == version.policy:
                raise BadInputError("Nothing was changed.")
            given = form.cleaned_data
            saved = set_policy(actor, form.policy, given["reason"], based_on=given["based_on"])
            messages.success(request, f"Version {saved.number} of the policy is in force.")
            return redirect(url_for(actor, "policy"))
    return render(request, "administration/policy.html", {"form": form, "version": version})


@page(Action.MANAGE_POLICY, Action.READ_LEDGER)
def history(request: HttpRequest, actor: Actor) -> HttpResponse:
    return history_page(
        request, actor, PolicyVersion, "the policy", lambda version: in_words(version.policy)
    )
