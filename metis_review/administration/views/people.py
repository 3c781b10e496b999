from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from metis_review.accounts import invitations, mail
from metis_review.accounts.actions import set_active
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Invitation
from metis_review.accounts.queries import members, open_invitations
from metis_review.administration import membership
from metis_review.administration.matrix import Wording
from metis_review.pages.forms import Form, errors_on, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.reports.first_steps import is_setting_up
from metis_review.reports.team_check import team_findings
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action, Role

MINUTES_IN_A_WEEK = 7 * 24 * 60
ROLES = {
    Role.PARALEGAL: "Paralegal: answers questions and applies rules",
    Role.ATTORNEY: "Attorney: also adjudicates and approves rules",
    Role.DEVELOPER: "Developer: runs the agent, and never judges",
    Role.CUSTODIAN: "Custodian: imports and seals matters",
    Role.ADMIN: "Admin: people, authority and policy",
    Role.AUDITOR: "Auditor: reads decisions and the ledger",
}


def _roles() -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        choices=list(ROLES.items()),
        coerce=Role,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one role."},
    )


class PeopleFilters(Form):
    q = forms.CharField(label="Name or address", required=False)
    role = forms.ChoiceField(
        choices=[("", "Any"), *((role.value, role.capitalize()) for role in Role)], required=False
    )


class InvitationForm(Form):
    invitee = forms.CharField(label="Who is it for?", max_length=150)
    email = forms.EmailField(
        label="Their e-mail address",
        required=False,
        max_length=254,
        help_text="Optional. You are shown the link either way.",
    )
    roles = _roles()


class MemberForm(Form):
    roles = _roles()
    weekly_minutes = forms.IntegerField(
        label="Minutes a week for review",
        min_value=0,
        max_value=MINUTES_IN_A_WEEK,
        help_text="Once these are spent, they are offered only required questions.",
    )


@page(Action.MANAGE_PEOPLE)
def people(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = PeopleFilters(request.GET)
    chosen = filters(form)
    rows = members(actor.project)
    if words := chosen.get("q"):
        rows = rows.filter(Q(user__username__icontains=words) | Q(user__email__icontains=words))
    if role := chosen.get("role"):
        rows = rows.filter(roles__contains=[role])
    context = {
        "form": form,
        "page": paged(request, rows),
        "invitations": [(i, invitations.is_live(i)) for i in open_invitations(actor.project)],
        "findings": team_findings(actor),
        "field_names": field_names(actor),
    }
    return render(request, "administration/people.html", context)


@page(Action.MANAGE_PEOPLE, methods=("GET", "POST"))
def invite(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            invitation, token = invitations.invite(actor, **form.cleaned_data)
            path = reverse("join", args=[token])
            link = request.build_absolute_uri(settings.SITE_URL + path)
            context = {"invitation": invitation, "url": link}
            mailed = bool(invitation.email) and mail.send(
                invitation.email,
                "You are invited to Metis Review",
                "administration/invitation.txt",
                context,
            )
            # Shown here and not after a redirect, so that the token is never stored.
            shown = {"mailed": mailed, "guided": is_setting_up(actor)}
            return render(request, "administration/invited.html", context | shown)
    return render(request, "administration/invite.html", {"form": form})


@page(Action.MANAGE_PEOPLE, methods=("POST",))
def revoke(request: HttpRequest, actor: Actor, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(Invitation, project=actor.project, pk=invitation_id)
    invitations.revoke(actor, invitation)
    messages.success(request, f"The link for {invitation.invitee} no longer works.")
    return redirect(url_for(actor, "people"))


@page(Action.MANAGE_PEOPLE, methods=("GET", "POST"))
def member(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    found = get_object_or_404(members(actor.project), pk=member_id)
    now = {"roles": found.roles, "weekly_minutes": found.weekly_minutes}
    form = MemberForm(request.POST or None, initial=now)
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            membership.change(actor, found, given["roles"], given["weekly_minutes"])
            messages.success(request, f"Saved {found.user.username}.")
            return redirect(url_for(actor, "home" if found == actor.member else "people"))
    rights = sorted(set(map(Wording.of(actor).right, Actor.person(found).grants)))
    context = {"member": found, "form": form, "rights": rights}
    return render(request, "administration/member.html", context)


@page(Action.MANAGE_PEOPLE, methods=("POST",))
def activity(request: HttpRequest, actor: Actor, member_id: int) -> HttpResponse:
    found = get_object_or_404(members(actor.project), pk=member_id)
    if "reactivate" in request.POST:
        set_active(actor, found, active=True)
        messages.success(request, f"{found.user.username} is active again.")
    else:
        membership.deactivate(actor, found)
        messages.success(request, f"{found.user.username} no longer has access to this project.")
    return redirect("projects" if found == actor.member else url_for(actor, "people"))
