from django.urls import include, path, re_path

from metis_review.administration.views import account
from metis_review.api.views.gateway import gateway
from metis_review.intake.views import founding
from metis_review.operations import health
from metis_review.pages import manual, views
from metis_review.search.views.manual import search as search_manual

in_project = [
    path("", include("metis_review.workflows.urls")),  # first, as most requests are reviewers'
    path("", include("metis_review.administration.urls")),
    path("", include("metis_review.api.urls")),
    path("", include("metis_review.intake.urls")),
    path("", include("metis_review.operations.urls")),
    path("", include("metis_review.retention.urls")),
    path("", include("metis_review.records.urls")),
    path("", include("metis_review.decisions.urls")),
    path("", include("metis_review.search.urls")),
    path("", include("metis_review.gold.urls")),
    path("", include("metis_review.variants.urls")),
    path("", include("metis_review.priorities.urls")),
    path("", include("metis_review.study.urls")),
    path("", include("metis_review.trials.urls")),
    path("", include("metis_review.escalations.urls")),
    path("", include("metis_review.audits.urls")),
    path("", include("metis_review.admission.urls")),
    path("", include("metis_review.releases.urls")),
    path("", include("metis_review.reports.urls")),
]

urlpatterns = [
    path("p/<slug:project>/", include(in_project)),
    path("", views.projects, name="projects"),
    re_path(r"^api/v1/(?P<route>[\s\S]*)", gateway),
    path("health/live", health.live, name="health_live"),
    path("health/ready", health.ready, name="health_ready"),
    path("health/worker", health.worker, name="health_worker"),
    path("manual/", manual.contents, name="manual"),
    path("manual/search/", search_manual, name="manual_search"),
    path("manual/<slug:topic>.md", manual.topic, name="manual_topic"),
    path("manual/images/<slug:topic>.png", manual.picture, name="manual_picture"),
    path("start/<str:token>/", founding.first_account, name="first_account"),
    path("new/", founding.templates, name="new_project"),
    path("new/<slug:template>/", founding.project, name="new_project_from"),
    path("join/<str:token>/", account.join, name="join"),
    path("accounts/email/", account.email, name="account_email"),
    path("accounts/", include("metis_review.accounts.urls")),
]
