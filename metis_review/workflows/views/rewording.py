"""Editing the rubric: first the form, then what the change touches, and only then approval."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError, NotAllowedError
from metis_review.ledger.digests import digest
from metis_review.pages.forms import Form, errors_on, prose
from metis_review.pages.gate import page, url_for
from metis_review.releases.queries import put_on_hold_by
from metis_review.rubrics.actions import check_change
from metis_review.rubrics.comparison import changes
from metis_review.rubrics.drafts import Withheld
from metis_review.rubrics.forms import RubricForm
from metis_review.rubrics.models import RubricVersion
from metis_review.rubrics.queries import current_rubric, field_names, rubric_versions
from metis_review.rules.authority import Action
from metis_review.workflows.boundaries import Reach, approve_change
from metis_review.workflows.previews import preview
from metis_review.workflows.rewording import Rewording, restored, withheld_examples


class ApprovalForm(Form):
    reviewed = forms.MultipleChoiceField(
        label="Ask again the gold on",
        help_text="Untick a field if only its wording changed, and not its meaning.",
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )
    answers = forms.MultipleChoiceField(
        label="…but only where it says",
        help_text="With none ticked, whatever it says.",
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        required=False,
    )
    same_meaning = forms.BooleanField(
        label="I state that each unticked field means exactly what it did",
        help_text="Such as after a typo. Sealed labels then stand, and so does the release of a "
        "version whose answers are imported. Its page says that you stated this.",
        required=False,
    )
    reason = prose("Why the rubric changes", rows=2, required=False)


@page(Action.SET_BOUNDARY, methods=("GET", "POST"))
def edit_rubric(request: HttpRequest, actor: Actor) -> HttpResponse:
    base = _version(actor, request.POST.get("based_on", "")) or current_rubric(actor)
    earlier = _version(actor, request.GET.get("restore", ""))
    start = restored(earlier.rubric, base.rubric) if earlier else base.rubric
    withheld = withheld_examples(actor, base.rubric, start)
    editor = RubricForm(
        request.POST or None, start, withheld=withheld, in_use=True, tags=actor.policy.tags
    )
    reason = request.POST.get("reason", f"Restores version {earlier.number}." if earlier else "")
    context = {"editor": editor, "base": base, "earlier": earlier, "reason": reason}
    if editor.is_valid() and "back" not in request.POST:
        try:
            check_change(actor, base.rubric, editor.rubric)
        except (BadInputError, NotAllowedError) as error:
            editor.add_error(None, str(error))
        else:
            return _review(request, actor, Rewording(base.rubric, editor.rubric), withheld, context)
    return render(request, "rubrics/edit.html", context)


def _version(actor: Actor, number: str) -> RubricVersion | None:
    return rubric_versions(actor).filter(number=number[:9]).first() if number.isdecimal() else None


def _review(
    request: HttpRequest,
    actor: Actor,
    change: Rewording,
    withheld: Withheld,
    context: dict[str, Any],
) -> HttpResponse:
    fields = {field.id: field.name for field in change.fields}
    earlier = [change.old.field(each) for each in fields]
    as_suggested = {"reviewed": list(fields), "reason": context["reason"]}
    form = ApprovalForm(request.POST if "previewed" in request.POST else as_suggested)
    form.offer("reviewed", fields)
    form.offer("answers", {label: label for f in earlier if f.is_choice for label in f.labels})
    if form.is_valid():
        given = form.cleaned_data
        with errors_on(form):
            reach = change.reach(given["reviewed"], given["answers"])
            context |= _touched(actor, change, reach)
            # Approval is of what was previewed; ticks that were changed since are previewed again.
            if "approve" in request.POST:
                if request.POST.get("previewed") != context["previewed"]:
                    raise BadInputError("Your ticks changed what it touches. Check, then approve.")
                return _approve(request, actor, change, reach, given, context["base"])
    context |= {"form": form, "changes": changes(change.old, change.new, withheld)}
    context["at_stake"] = put_on_hold_by(actor, change.new)
    return render(request, "rubrics/review.html", context)


def _touched(actor: Actor, change: Rewording, reach: Reach) -> dict[str, Any]:
    return {
        "previewed": digest([change.new.model_dump(), reach.fields, reach.answers]),
        "touched": preview(actor, reach),
        "in_a_batch": bool(change.batch_rule(reach)),
        "field_names": field_names(actor),
    }


def _approve(
    request: HttpRequest,
    actor: Actor,
    change: Rewording,
    reach: Reach,
    given: dict[str, Any],
    base: RubricVersion,
) -> HttpResponse:
    if not (reason := given["reason"]):
        raise BadInputError("Say why the rubric changes. It is kept with the new version.")
    rule = change.batch_rule(reach)
    same = change.spared_by(reach) if given["same_meaning"] else []
    version = approve_change(
        actor, change.new, reason, reach, based_on=base.number, rule=rule, same_meaning=same
    )
    follows = " The gold that it touches is being asked again." if reach.fields else ""
    messages.success(request, f"Rubric version {version.number} is approved.{follows}")
    return redirect(url_for(actor, "rubric"))
