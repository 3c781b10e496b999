"""What the worker has to do. It gives counts, since a job's ids could unblind a reviewer."""

from django import forms
from django.contrib import messages
from django.db.models import Count, Max, Min, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from metis_review.accounts.actor import Actor
from metis_review.operations.actions import retry_failed_work
from metis_review.operations.health import passes, redis_answers
from metis_review.pages.forms import Form, filters
from metis_review.pages.gate import page, url_for
from metis_review.pages.paging import MOST_COUNTED, count_roughly
from metis_review.rules.authority import Action
from metis_review.work.heartbeats import living_workers
from metis_review.work.locks import locked_keys
from metis_review.work.models import OwedWork
from metis_review.work.performing import MOST_TRIES
from metis_review.work.queries import failed, outstanding

# Any other kind reads well enough as it is: "count_figures" is "Count figures".
KINDS = {
    "check_chain": "Verify the ledger",
    "escalate": "Advance escalations",
    "examine": "Check the agent's answers",
    "import": "Import files",
    "index": "Update the search index",
    "index_matters": "Add released matters to the search index",
    "purge": "Purge a matter",
    "run": "Run a candidate or a judge",
    "survey": "Look at uploaded files",
    "tally": "Score a snapshot",
}


class RetryForm(Form):
    kind = forms.CharField(required=False)


@page(Action.MANAGE_POLICY, Action.RUN)
def background_work(request: HttpRequest, actor: Actor) -> HttpResponse:
    owed, given_up, running = outstanding(actor.project_id), failed(actor.project_id), locked_keys()
    queue = _first(owed).values("kind")
    failures = _first(given_up).values("kind", "error")
    context = {
        "workers": list(living_workers()),
        "redis_answers": passes(redis_answers),
        "waiting": count_roughly(owed.exclude(pk__in=running)),
        "running": owed.filter(pk__in=running).count(),
        "given_up": count_roughly(given_up),
        "most_counted": MOST_COUNTED,
        "most_tries": MOST_TRIES,
        "queue": [
            (_name(row["kind"]), row)
            for row in queue.annotate(
                jobs=Count("pk"),
                running=Count("pk", filter=Q(pk__in=running)),
                retrying=Count("pk", filter=~Q(error="")),
                oldest=Min("due_at"),
            ).order_by("oldest")
        ],
        "failures": [
            (_name(row["kind"]), row)
            for row in failures.annotate(jobs=Count("pk"), last=Max("tried_at")).order_by("-last")
        ],
    }
    return render(request, "operations/work.html", context)


@page(Action.MANAGE_POLICY, Action.RUN, methods=("POST",))
def retry(request: HttpRequest, actor: Actor) -> HttpResponse:
    count = retry_failed_work(actor, filters(RetryForm(request.POST)).get("kind", ""))
    messages.success(request, f"The worker will try {count:,} job{pluralize(count)} again.")
    return redirect(url_for(actor, "background_work"))


def _first(jobs: QuerySet[OwedWork]) -> QuerySet[OwedWork]:
    return OwedWork.objects.filter(pk__in=jobs.order_by("pk").values("pk")[:MOST_COUNTED])


def _name(kind: str) -> str:
    return KINDS.get(kind) or kind.replace("_", " ").capitalize()
