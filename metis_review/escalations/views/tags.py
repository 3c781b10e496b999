from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.escalations.actions.directing import set_tag
from metis_review.escalations.forms import TagForm
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import page
from metis_review.rules.authority import Action
from metis_review.rules.failure_tags import Tag
from pipeline.tags import Severity


@page(Action.MANAGE_POLICY, methods=("GET", "POST"))
def tags(request: HttpRequest, actor: Actor) -> HttpResponse:
    known = actor.policy.tags
    editing = known.get(request.GET.get("edit", ""))
    initial = editing._asdict() if editing else {"severity": Severity.MEDIUM}
    form = TagForm(request.POST or None, initial=initial)
    form.fields["name"].disabled = editing is not None
    form.offer("adjacent", [(tag.name, tag.name) for tag in known.values() if tag != editing])
    if form.is_valid():
        given = form.cleaned_data
        if not editing and given["name"] in known:
            form.add_error("name", "There is already a tag of that name. Edit it in the table.")
        else:
            with errors_on(form):
                severity, adjacent = Severity(given["severity"]), tuple(given["adjacent"])
                tag = Tag(given["name"], severity, adjacent, given["meaning"])
                set_tag(actor, tag, given["reason"])
                messages.success(request, f"Saved “{tag.name}” in a new version of the policy.")
                return redirect(request.path)
    context = {"tags": known.values(), "editing": editing, "form": form}
    return render(request, "escalations/tags.html", context)
