from django.urls import include, path

from metis_review.pages import views

in_project = [
    path("", include("metis_review.records.urls")),
    path("", include("metis_review.decisions.urls")),
    path("", include("metis_review.gold.urls")),
    path("", include("metis_review.reports.urls")),
    path("", include("metis_review.workflows.urls")),
]

urlpatterns = [
    path("p/<slug:project>/", include(in_project)),
    path("", views.projects, name="projects"),
    path("accounts/", include("allauth.urls")),
]
