from django.urls import path

from metis_review.study import views

urlpatterns = [
    path("studies/", views.studies, name="studies"),
    path("studies/new/", views.new_study, name="new_study"),
    path("studies/<int:study_id>/", views.study, name="study"),
    path("studies/<int:study_id>/result.json", views.download, name="download_study"),
    path("studies/<int:study_id>/cancel/", views.cancel, name="cancel_study"),
    path("track-record/", views.record, name="track_record"),
    path("track-record/figures.json", views.download_record, name="download_track_record"),
]
