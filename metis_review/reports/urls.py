from django.urls import path

from metis_review.reports.views import (
    attempts,
    cases,
    compare,
    exports,
    home,
    judges,
    machines,
    runs,
)
from metis_review.runs.models import Candidate, Judge

urlpatterns = [
    path("", home.home, name="home"),
    path("exports/", exports.exports, name="exports"),
    path("newest/", home.newest_version, name="newest"),
    path("records/<int:record_id>/", cases.record, name="record"),
    path("records/<int:record_id>/cases/<str:field>/", cases.case, name="case"),
    path("runs/", runs.runs, name="runs"),
    path("runs/new/", runs.start, name="start_run"),
    path("runs/retry/", runs.retry, name="retry_work"),
    path("runs/<int:run_id>/", runs.run, name="run"),
    path("runs/<int:run_id>/progress/", runs.progress, name="run_progress"),
    path("runs/<int:run_id>/cancel/", runs.cancel, name="cancel_run"),
    path("runs/<int:run_id>/resume/", runs.resume, name="resume_run"),
    path("runs/<int:run_id>/log/", attempts.run_log, name="run_log"),
    path("runs/attempts/<int:attempt_id>/", attempts.replay, name="replay"),
    path("candidates/", machines.candidates, name="candidates"),
    path("candidates/new/", machines.add, {"kind": Candidate}, name="add_candidate"),
    path("candidates/<int:machine_id>/", machines.candidate, name="candidate"),
    path("candidates/<int:machine_id>/log/", attempts.candidate_log, name="candidate_log"),
    path(
        "candidates/<int:machine_id>/renew/",
        machines.register_again,
        {"kind": Candidate},
        name="renew_candidate",
    ),
    path("compare/", compare.compare, name="compare"),
    path("compare/changes/", compare.download_changes, name="changes"),
    path("judges/", judges.judges, name="judges"),
    path("judges/new/", machines.add, {"kind": Judge}, name="add_judge"),
    path("judges/run/", runs.start_judge, name="start_judging"),
    path("judges/<int:machine_id>/", judges.judge, name="judge"),
    path(
        "judges/<int:machine_id>/renew/",
        machines.register_again,
        {"kind": Judge},
        name="renew_judge",
    ),
]
