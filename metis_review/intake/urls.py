from django.urls import path

from metis_review.intake.views import setup, uploads

urlpatterns = [
    path("import/", uploads.uploads, name="uploads"),
    path("import/new/<slug:kind>/", uploads.new, name="new_upload"),
    path("import/<int:upload_id>/", uploads.upload, name="upload"),
    path("import/<int:upload_id>/files/", uploads.receive, name="upload_files"),
    path("import/<int:upload_id>/sheet/", uploads.sheet, name="upload_sheet"),
    path("import/<int:upload_id>/cancel/", uploads.cancel, name="cancel_upload"),
    path("set-up/team/", setup.team, name="setup_team"),
    path("set-up/run/", setup.run, name="setup_run"),
    path("set-up/question/", setup.question, name="setup_question"),
]
