from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from metis_review.accounts.actor import Actor
from metis_review.escalations.access import in_sight, signals_in_sight
from metis_review.escalations.forms import Filters
from metis_review.escalations.models import Inquiry
from metis_review.escalations.queries import UNDER_WAY, inquiries, latest_inquiries
from metis_review.pages.forms import filters
from metis_review.pages.gate import page
from metis_review.pages.paging import paged
from metis_review.rubrics.queries import field_names
from metis_review.rules.authority import Action
from metis_review.rules.escalation.terms import End, Hold, Stage
from metis_review.runs.models import Candidate

PRESSING = Case(
    When(hold=Hold.CRITICAL, then=0),
    When(UNDER_WAY, then=1),
    When(stage=Stage.QUEUED, then=3),
    When(stage=End.INVALID_TEST, then=4),
    default=2,
)


@page(Action.READ_RESULTS)
def escalations(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = Filters(request.GET)
    form.offer("version", [("", "The newest of each"), *versions(actor)])
    wanted = filters(form)
    every = "version" in wanted or "stage" in wanted
    rows = (inquiries if every else latest_inquiries)(actor.project_id)
    if "version" in wanted:
        rows = rows.filter(candidate__name=wanted["version"])
    if "stage" in wanted:
        rows = rows.filter(stage=wanted["stage"])
    rows = matching(actor, rows, wanted.get("q", "")).order_by(PRESSING, "-signals", "id")
    listed = paged(request, rows)
    signals = {each.pk: signals_in_sight(actor, each) for each in listed}
    context = {"form": form, "page": listed, "signals": signals, "field_names": field_names(actor)}
    return render(request, "escalations/list.html", context)


def matching(actor: Actor, rows: QuerySet[Inquiry], words: str) -> QuerySet[Inquiry]:
    named = field_names(actor).items()
    fields = [key for key, name in named if words.casefold() in f"{key} {name}".casefold()]
    wanted = Q(escalation__field__in=fields) | Q(escalation__tag__icontains=words)
    return in_sight(actor, rows.filter(wanted))


def versions(actor: Actor, after: int = 0) -> list[tuple[str, str]]:
    """As choices, the newest first."""
    later = Candidate.objects.filter(project=actor.project, pk__gt=after)
    return list(later.order_by("-id").values_list("name", "name"))
