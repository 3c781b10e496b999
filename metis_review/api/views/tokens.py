from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from metis_review.accounts.actor import Actor
from metis_review.api import limits
from metis_review.api.access import managed_tokens
from metis_review.api.actions import make_token, revoke_token
from metis_review.api.models import SCOPES
from metis_review.api.views.gateway import ROOT
from metis_review.pages.forms import Form, errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.rules.authority import Action

LIFETIMES = {7: "A week", 30: "30 days", 90: "90 days", limits.TOKEN_DAYS: "A year"}


class TokenFilters(Form):
    q = forms.CharField(label="Name or owner", required=False)
    ended = forms.BooleanField(label="Include expired and revoked", required=False)


class TokenForm(Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as “Nightly tests”.")
    scopes = forms.TypedMultipleChoiceField(
        label="It may",
        coerce=Action,
        widget=forms.CheckboxSelectMultiple,
        help_text="Choose no more than it needs. A token can never answer a question or sign.",
        error_messages={"required": "Choose at least one."},
    )
    days = forms.TypedChoiceField(label="It lasts", coerce=int, choices=LIFETIMES, initial=90)


@page()
def tokens(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = TokenFilters(request.GET)
    asked = filters(form)
    rows = managed_tokens(actor).select_related("member__user").order_by("-id")
    if words := asked.get("q"):
        rows = rows.filter(Q(name__icontains=words) | Q(member__user__username__icontains=words))
    if "ended" not in asked:
        rows = rows.filter(revoked_at=None, expires_at__gt=timezone.now())
    context = {"form": form, "page": paged(request, rows), "may_make": actor.actions & {*SCOPES}}
    return render(request, "api/tokens.html", context)


@page(*SCOPES, methods=("GET", "POST"))
def new_token(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = TokenForm(request.POST or None)
    form.offer("scopes", [(s, f"{s.phrase.capitalize()} ({s})") for s in SCOPES if actor.may(s)])
    if form.is_valid():
        with errors_on(form):
            token, secret = make_token(actor, **form.cleaned_data)
            context = {"token": token, "secret": secret, "root": request.build_absolute_uri(ROOT)}
            return render(request, "api/token_made.html", context)
    return render(request, "api/new_token.html", {"form": form})


@page(methods=("POST",))
def revoke(request: HttpRequest, actor: Actor, token_id: int) -> HttpResponse:
    token = get_object_or_404(managed_tokens(actor), pk=token_id)
    revoke_token(actor, token)
    messages.success(request, f"“{token.name}” no longer works.")
    return redirect(url_for(actor, "tokens"))
