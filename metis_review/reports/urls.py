from django.urls import path

from metis_review.reports.views import cases, exports, home, runs

urlpatterns = [
    path("", home.home, name="home"),
    path("exports/", exports.exports, name="exports"),
    path("newest/", home.newest_version, name="newest"),
    path("records/<int:record_id>/", cases.record, name="record"),
    path("records/<int:record_id>/cases/<str:field>/", cases.case, name="case"),
    path("runs/", runs.runs, name="runs"),
    path("runs/<int:run_id>/", runs.run, name="run"),
]
