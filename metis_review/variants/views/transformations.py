from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.pages.forms import errors_on
from metis_review.pages.gate import go_to, page, url_for
from metis_review.rubrics.queries import current_rubric
from metis_review.rules.authority import Action
from metis_review.variants.access import may_approve, readable_variants
from metis_review.variants.actions import approve, withdraw
from metis_review.variants.examples import examples
from metis_review.variants.forms import RulingForm
from metis_review.variants.models import Approval
from metis_review.variants.queries import awaiting_approval, made_by, recent_variants, rulings
from metis_review.variants.rewording import rewording_settings
from pipeline.variants.catalog import TRANSFORMATIONS
from pipeline.variants.jurisdiction import CHANGE_JURISDICTION
from pipeline.variants.rewording import REWORD
from pipeline.variants.transformation import Transformation

STORED_SHOWN = 3


@page(Action.READ_RECORDS)
def transformations(request: HttpRequest, actor: Actor) -> HttpResponse:
    in_force, waiting = rulings(actor.project_id), awaiting_approval(actor.project_id)
    rows = [(each, in_force.get(each.step), each in waiting) for each in TRANSFORMATIONS.values()]
    return render(request, "variants/transformations.html", {"rows": rows})


@page(Action.READ_RECORDS, methods=("GET", "POST"))
def transformation(request: HttpRequest, actor: Actor, name: str) -> HttpResponse:
    if name not in TRANSFORMATIONS:
        raise Http404
    found = TRANSFORMATIONS[name]
    form = RulingForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            _rule_on(request, actor, found, form.cleaned_data["reason"])
            return go_to(request, url_for(actor, "transformations"))
    history = Approval.objects.filter(project=actor.project, step__startswith=f"{found.id}@")
    recent = recent_variants(actor.project_id)
    stored = readable_variants(actor).filter(made_by(found), pk__in=recent)
    context = {
        "transformation": found,
        "approved": rulings(actor.project_id).get(found.step),
        "may_approve": may_approve(actor, found),
        "form": form,
        "obstacle": _obstacle(actor, found),
        "examples": examples(actor, found),
        "stored": stored.order_by("-id")[:STORED_SHOWN],
        "history": history.select_related("attorney").order_by("-id"),
    }
    return render(request, "variants/transformation.html", context)


def _rule_on(request: HttpRequest, actor: Actor, found: Transformation, reason: str) -> None:
    if request.POST.get("step") != found.step:
        raise BadInputError("The transformation has changed. Read these examples, then decide.")
    if "approve" in request.POST:
        approve(actor, found, reason)
        messages.success(request, f"“{found.name}” is approved.")
    else:
        withdraw(actor, found, reason)
        messages.success(request, f"“{found.name}” is not approved. Its variants confirm nothing.")


def _obstacle(actor: Actor, found: Transformation) -> str:
    """Why it can make no variant in this project."""
    rules = current_rubric(actor).rubric.rules
    if found == CHANGE_JURISDICTION and not any(rule.jurisdiction for rule in rules):
        return "No rule of the rubric names a jurisdiction. An attorney can add one."
    if found == REWORD:
        try:
            rewording_settings(actor)
        except BadInputError as error:
            return str(error)
    return ""
