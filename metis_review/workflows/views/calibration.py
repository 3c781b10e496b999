from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst

from metis_review.accounts import readings
from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, errors_on, prose
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import paged
from metis_review.records.access import visible
from metis_review.releases.queries import put_on_hold_by
from metis_review.reviews.access import access_question, answers_closed
from metis_review.reviews.models import Judgment, Purpose, Question, Slot, Stage
from metis_review.reviews.pace import USUAL_MINUTES
from metis_review.reviews.statements import canonical_values
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import JUDGING, Action
from metis_review.workflows.calibration import add_example, start_round, stop_waiting
from pipeline.rubric import Example, Field, Rubric

USUAL_QUESTIONS = 20  # about an hour of each person's week


class RoundForm(Form):
    size = forms.IntegerField(
        label="Records",
        min_value=1,
        max_value=20,
        help_text="Each person, you included, answers every ticked field on each record, "
        f"at about {sum(USUAL_MINUTES.values())} minutes a question.",
    )
    asked = forms.MultipleChoiceField(
        label="Fields", widget=forms.CheckboxSelectMultiple({"class": "ticks"})
    )


class ExampleForm(Form):
    based_on = forms.IntegerField(widget=forms.HiddenInput)
    text = forms.ChoiceField(
        label="The passage that shows it", widget=forms.RadioSelect({"class": "passages"})
    )
    label = forms.CharField(label="The right answer")
    definition = prose(
        "A new definition of that answer",
        required=False,
        help_text="Leave it empty to keep the old one. With a new one, this field's gold is "
        "asked again.",
    )


@page(*JUDGING, methods=("GET", "POST"))
def calibration(request: HttpRequest, actor: Actor) -> HttpResponse:
    names = field_names(actor)
    size = min(3, max(1, USUAL_QUESTIONS // len(names)))
    form = RoundForm(request.POST or None, initial={"size": size, "asked": list(names)})
    form.offer("asked", list(names.items()))
    if form.is_valid():
        with errors_on(form):
            asked = start_round(actor, form.cleaned_data["size"], form.cleaned_data["asked"])
            messages.success(
                request, f"Each reviewer now has the same {len(asked)} questions first."
            )
            return redirect(url_for(actor, "calibration"))
    owed = Slot.objects.filter(
        project=actor.project, reserved_for__isnull=False, question__purpose=Purpose.CALIBRATION
    )
    # In no person's order, and with no names: the attorney may yet adjudicate these.
    blind = Judgment.objects.filter(stage=Stage.INITIAL, duty=Action.VERIFY).order_by("values")
    questions = (
        visible(actor, Question.objects.filter(purpose=Purpose.CALIBRATION))
        .annotate(
            closed=answers_closed(actor), owed=Count("slots", filter=Q(slots__duty=Action.VERIFY))
        )
        .select_related("record")
        .defer("record__text")
        .prefetch_related(Prefetch("judgments", blind, "blind"))
    )
    listed = paged(request, questions.order_by("-id"))
    context = {
        "form": form,
        "page": listed,
        "rows": sorted(map(_row, listed), key=lambda row: not row["differ"]),
        "owed": owed.values_list("reserved_for__username").annotate(Count("id")).order_by(),
        "field_names": names,
    }
    return render(request, "review/calibration.html", context)


@page(Action.SET_BOUNDARY, methods=("POST",))
def close(request: HttpRequest, actor: Actor) -> HttpResponse:
    stop_waiting(actor)
    return redirect(url_for(actor, "calibration"))


@page(Action.SET_BOUNDARY, methods=("GET", "POST"))
def example(request: HttpRequest, actor: Actor, question_id: int) -> HttpResponse:
    question = access_question(actor, question_id)
    version = current_rubric(actor)
    field = version.rubric.field(question.field)
    form = ExampleForm(request.POST or None, initial={"based_on": version.number})
    readings.shown([question.record_id])
    passages = [question.record.text[start:end] for start, end in question.spans]
    form.offer("text", list(enumerate(passages)))
    if field.is_choice:
        form.fields["label"].widget = forms.RadioSelect(
            choices=[(x, capfirst(x)) for x in field.labels]
        )
    else:
        del form.fields["definition"]
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            (label,) = canonical_values(field, (given["label"],))
            taught = Example(
                label=label, text=passages[int(given["text"])], matter=question.matter.key
            )
            definition = given.get("definition", "")
            add_example(actor, question, taught, definition, based_on=given["based_on"])
            messages.success(request, "The example now stands beside every question on this field.")
            return redirect(url_for(actor, "calibration"))
    context = {"form": form, "field": field, "subject": question.record}
    context |= _at_stake(actor, version.rubric, field)
    return render(request, "review/example.html", context)


def _at_stake(actor: Actor, rubric: Rubric, field: Field) -> dict[str, Any]:
    """This form has no preview, so both kinds of change are tried with stand-in words."""
    any_example = Example(label=next(iter(field.labels), field.abstention), text="…")
    if held := put_on_hold_by(actor, rubric.with_example(field.id, any_example)):
        return {"at_stake": held, "lead": "An example"}
    redefined = rubric.with_example(field.id, any_example, "…" if field.is_choice else "")
    return {"at_stake": put_on_hold_by(actor, redefined), "lead": "A new definition"}


def _row(question: Any) -> dict[str, Any]:
    """Nobody's answer is shown until everyone's is final, nor to someone who has given none."""
    answers = [] if question.closed or question.owed else question.blind
    return {"question": question, "answers": answers, "differ": len({a.said for a in answers}) > 1}
