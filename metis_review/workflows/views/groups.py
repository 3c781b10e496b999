"""The overviews of batches, disputes and boundaries: like questions, counted and searched."""

from typing import Any

from django import forms
from django.db.models import Count, Min, Q
from django.http import HttpRequest

from metis_review.accounts.actor import Actor
from metis_review.pages.forms import Form, filters
from metis_review.pages.paging import paged
from metis_review.reviews import routing
from metis_review.reviews.models import Lane
from metis_review.rubrics.queries import current_rubric, field_names
from pipeline.rubric import Rubric


class GroupFilter(Form):
    q = forms.CharField(label="Record, question, rule or answer", required=False)
    field = forms.ChoiceField(required=False)


def overview(request: HttpRequest, actor: Actor, lane: Lane, *by: str) -> dict[str, Any]:
    """One group for each field and value of `by`, the largest first. A search keeps them whole."""
    names, form = field_names(actor), GroupFilter(request.GET)
    form.offer("field", [("", "Any field"), *names.items()])
    chosen, slots = filters(form), routing.answerable(actor, lane)
    if "field" in chosen:
        slots = slots.filter(field=chosen["field"])
    groups = slots.values("field", *by).annotate(
        count=Count("id"), matters=Count("matter", distinct=True), due=Min("question__due_at")
    )
    if words := chosen.get("q"):
        hits = Count("id", filter=_mentioning(words, current_rubric(actor).rubric))
        groups = groups.alias(hits=hits).filter(hits__gt=0)
    shown = paged(request, groups.order_by("-count", "due", "field", *by))
    return {"form": form, "is_filtered": bool(chosen), "page": shown, "field_names": names}


def _mentioning(words: str, rubric: Rubric) -> Q:
    def has(*texts: str) -> bool:
        return any(words.casefold() in text.casefold() for text in texts)

    return (
        Q(field__in=[f.id for f in rubric.fields if has(f.id, f.title, f.claim, f.question)])
        | Q(question__rule__in=[rule.id for rule in rubric.rules if has(rule.id, rule.text)])
        | Q(question__dispute__icontains=words)
        | Q(record__title__icontains=words)
        | Q(record__key__icontains=words)
    )
