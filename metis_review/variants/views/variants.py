from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts import readings
from metis_review.accounts.actor import Actor
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import go_to, page, url_for
from metis_review.pages.paging import paged
from metis_review.records.access import access_record
from metis_review.reviews.access import readable_answers
from metis_review.rubrics.queries import current_rubric, field_names
from metis_review.rules.authority import Action
from metis_review.runs.models import Attempt
from metis_review.search.queries import find_records
from metis_review.variants.access import (
    access_variant,
    closed_because_of,
    readable_expectation,
    readable_variants,
)
from metis_review.variants.editing import joined, write_test_case
from metis_review.variants.follow_ups import follow_ups
from metis_review.variants.forms import BY_HAND, EditForm, JoinForm, VariantFilters
from metis_review.variants.models import Variant
from metis_review.variants.queries import ancestors, made_by, real_records_beside
from pipeline.rubric import Field
from pipeline.variants.catalog import TRANSFORMATIONS

MOST_ANSWERS = 20
MOST_SIBLINGS = 10
MOST_TO_JOIN = 50


@page(Action.READ_RECORDS)
def variants(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = VariantFilters(request.GET, current_rubric(actor).rubric, actor.policy.tags)
    wanted, _, chosen = form.criteria()
    rows = _filtered(actor, chosen)
    context: dict[str, Any] = {"form": form, "field_names": field_names(actor)}
    if wanted.typed:
        # By key, so that the variants of a record's earlier versions are found too.
        own = rows.filter(
            record__matter=OuterRef("matter"), record__stands_for__key=OuterRef("key")
        )
        found = context["found"] = find_records(actor, wanted, {}, Q(Exists(own)), form.start())
        rows = rows.filter(
            record__matter__in={each.matter_id for each in found},
            record__stands_for__key__in=[each.key for each in found],
        )
    context["page"] = paged(request, rows.defer("record__text", "parent__text").order_by("-id"))
    return render(request, "variants/list.html", context)


@page(Action.READ_RECORDS)
def variant(request: HttpRequest, actor: Actor, record_id: int) -> HttpResponse:
    found = access_variant(actor, record_id)
    if case := closed_because_of(actor, found):
        return render(request, "variants/closed.html", {"subject": found.record, "case": case})
    fields = [field for field in current_rubric(actor).rubric.fields if field.id in found.fields]
    siblings = readable_variants(actor).filter(parent=found.parent).exclude(pk=found.pk)
    context = {
        "variant": found,
        "ancestors": ancestors(found),
        "other_parents": real_records_beside(actor, found.record).filter(
            key__in=found.record.other_parents
        ),
        "transformations": [TRANSFORMATIONS[each] for each in found.transformations],
        "cases": [_case(actor, found, field) for field in fields],
        "siblings": siblings.defer("record__text", "parent__text").order_by("-id")[:MOST_SIBLINGS],
    }
    return render(request, "variants/variant.html", context)


@page(Action.ASK, methods=("GET", "POST"))
def edit(request: HttpRequest, actor: Actor, record_id: int) -> HttpResponse:
    parent = access_record(actor, record_id)
    beside = real_records_beside(actor, parent).exclude(key__in=parent.other_parents)
    joining = JoinForm(request.GET, beside[:MOST_TO_JOIN])
    others = joining.chosen()
    initial = {"text": joined(parent, others), "questions": request.GET.getlist("field")}
    readings.shown([each.pk for each in (parent, *others)])
    rubric = current_rubric(actor).rubric
    form = EditForm(request.POST or None, rubric, actor.policy.tags, initial=initial)
    if form.is_valid():
        with errors_on(form):
            made = write_test_case(actor, parent, form.edit(others))
            messages.success(request, "The test case is saved, and a reviewer will be asked.")
            return go_to(request, url_for(actor, "variant", made.record_id))
    context = {"parent": parent, "form": form, "joining": joining, "others": others}
    context["follow_ups"] = follow_ups(actor, written=False).filter(record=parent)
    return render(request, "variants/edit.html", context)


def _filtered(actor: Actor, wanted: dict[str, Any]) -> QuerySet[Variant]:
    rows = readable_variants(actor)
    if maker := wanted.get("made_by"):
        rows = rows.filter(Q(steps=[]) if maker == BY_HAND else made_by(TRANSFORMATIONS[maker]))
    if field := wanted.get("field"):
        rows = rows.filter(fields__contains=[field])
    if tag := wanted.get("tag"):
        rows = rows.filter(tags__contains=[tag])
    if validity := wanted.get("validity"):
        rows = rows.filter(validity=validity)
    return rows


def _case(actor: Actor, found: Variant, field: Field) -> dict[str, Any]:
    """Each answer comes with whether it is the expected one, or None where that cannot be told."""
    expected = readable_expectation(actor, found, field.id)
    attempts = Attempt.objects.filter(record=found.record, field=field.id).order_by("-id")
    readable = readable_answers(actor, attempts).select_related("candidate")[:MOST_ANSWERS]
    answers = [
        (each, field.allows(expected.allowed, each.label) if expected.allowed else None)
        for each in readable
        if actor.may(Action.READ_RESULTS)
    ]
    return {"field": field, "expected": expected, "answers": answers}
