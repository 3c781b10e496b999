from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from metis_review.accounts.access import may_found_projects
from metis_review.accounts.models import Membership


@login_required
def projects(request: HttpRequest) -> HttpResponse:
    assert request.user.is_authenticated
    mine = Membership.objects.filter(user=request.user, active=True)
    memberships = list(mine.select_related("project").order_by("project__name"))
    if len(memberships) == 1 and "all" not in request.GET:
        return redirect("home", memberships[0].project.slug)
    context = {"memberships": memberships, "may_found": may_found_projects(request.user)}
    return render(request, "pages/projects.html", context)
