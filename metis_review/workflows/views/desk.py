"""Drawing the review screen: whichever step this person has come to."""

from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.gold.models import GoldVersion
from metis_review.pages import jinja
from metis_review.pages.forms import filters
from metis_review.pages.gate import go_to, is_htmx, url_for
from metis_review.records.models import Record
from metis_review.records.typesetting import typeset
from metis_review.releases.attention import labelling_steps
from metis_review.reviews import queries
from metis_review.reviews.actions import leasing
from metis_review.reviews.blind import blind_question
from metis_review.reviews.forms import Typed, prefilled, typed_from
from metis_review.reviews.inbox import waiting_for
from metis_review.reviews.models import UNTIL_THE_TRIAL_ENDS, Judgment, Lane, Question, Slot, Stage
from metis_review.reviews.queries import PLENTY, Sitting
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import Action
from metis_review.workflows.reveal import reveal
from metis_review.workflows.reviewing import Result

NEXT = {
    Action.VERIFY: "Saved. It goes to another reviewer",
    Action.APPLY_RULE: "Saved. It goes to another reviewer",
    Action.SECOND: "Saved. It goes for a second opinion",
    Action.ADJUDICATE: "Saved. It goes to an adjudicator",
    Action.SET_BOUNDARY: "Saved. It goes to an attorney",
}


class DeskForm(forms.Form):
    lane = forms.ChoiceField(choices=[(Lane.ADJUDICATION, "")], required=False)
    field = forms.CharField(required=False)
    dispute = forms.CharField(required=False)
    rule = forms.CharField(required=False)
    overtime = forms.BooleanField(required=False)


@dataclass(frozen=True)
class Desk:
    """Which questions a person has chosen to work on. It travels in the query string."""

    query: dict[str, Any]

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        return cls(filters(DeskForm(request.GET)) if request.GET else {})

    @property
    def lane(self) -> Lane:
        return Lane(self.query.get("lane", Lane.REVIEW))

    @property
    def among(self) -> Q:
        columns = {"field": "field", "dispute": "question__dispute", "rule": "question__rule"}
        return Q(**{columns[name]: value for name, value in self.query.items() if name in columns})

    def seat(self, actor: Actor, loaded: Record | None = None) -> Sitting:
        overtime = "overtime" in self.query
        return leasing.sit(actor, self.lane, among=self.among, overtime=overtime, loaded=loaded)

    def has_work_for(self, actor: Actor, lane: Lane) -> bool:
        """Not if it is all in others' hands, or is left to a teammate who is still blind."""
        return queries.count_waiting(actor, lane, self.among) > 0


def show(
    request: HttpRequest,
    actor: Actor,
    *,
    wanted: int = 0,
    notice: str = "",
    error: str = "",
    sitting: Sitting | None = None,
) -> HttpResponse:
    desk = Desk.of(request)
    sitting = sitting or desk.seat(actor)
    if not sitting.slots:
        return _nothing_left(request, actor, desk, notice, error)
    # Every question on the record is answered blind before any is revealed.
    steps = sitting.blind or sitting.slots
    slot = next((slot for slot in steps if slot.question_id == wanted), steps[0])
    question = slot.question
    initial = sitting.initials.get(question.pk)
    stage = Stage.FINAL if initial else Stage.INITIAL
    typed = queries.drafts(actor, [question.pk], stage).get(question.pk, {}) if slot.drafted else {}
    context = _progress(actor, desk, sitting, slot) | {"notice": notice, "error": error}
    if initial:
        context |= after_the_lock(actor, question, initial, typed)
    else:
        context["question"] = blind_question(actor, question, Action(slot.duty), typed)
    if not is_htmx(request) or request.POST.get("record") != str(question.record_id):
        context["record"] = typeset(question.record, around=question.opens_at)
        left = PLENTY if sitting.plenty else queries.count_waiting(actor, desk.lane, most=PLENTY)
        context |= {"left": left, "most_left": PLENTY}
    if is_htmx(request):
        return render(request, "desk/step.jinja", context, using=jinja.ENGINE)
    return render(request, "review/screen.html", context)


def after_the_lock(
    actor: Actor, question: Question, initial: Judgment, typed: Typed, last: Judgment | None = None
) -> dict[str, Any]:
    """The reveal, and a form that already holds what is known."""
    field = current_rubric(actor).rubric.field(question.field)
    typed = typed or prefilled(question) | typed_from(last or initial, field)
    return {
        "question": blind_question(actor, question, Action(initial.duty), typed),
        "reveal": reveal(actor, question, initial),
        "ticked": {name: typed.get(name, []) for name in ("tags", "also")},
    }


def describe(result: Result) -> str:
    if isinstance(result, GoldVersion):
        return f"Decided, and kept as gold version {result.number}."
    if result and result.reason == UNTIL_THE_TRIAL_ENDS:
        return f"Saved: {result.reason}."
    return f"{NEXT[result.duty]}: {result.reason}." if result else ""


def _progress(actor: Actor, desk: Desk, sitting: Sitting, slot: Slot) -> dict[str, Any]:
    names = field_names(actor)
    steps = sitting.blind or sitting.slots
    return {
        "lane": desk.lane,
        "desk": f"?{urlencode(desk.query)}" if desk.query else "",
        "steps": [(each.question_id, names[each.field]) for each in steps] if steps[1:] else [],
        "position": len(sitting.slots) - len(steps) + steps.index(slot) + 1,
        "on_record": len(sitting.slots),
    }


def _nothing_left(
    request: HttpRequest, actor: Actor, desk: Desk, notice: str, error: str
) -> HttpResponse:
    if request.method == "POST":
        for level, text in ((messages.SUCCESS, notice), (messages.ERROR, error)):
            messages.add_message(request, level, text)
        finished_a_group = desk.lane == Lane.ADJUDICATION
        url = (
            url_for(actor, "disputes")
            if finished_a_group
            else url_for(actor, "review", **desk.query)
        )
        return go_to(request, url)
    context = {"waiting": waiting_for(actor), "out_of_time": not queries.minutes_left(actor)}
    steps = list(labelling_steps(actor))
    return render(request, "review/nothing_left.html", context | {"steps": steps})
