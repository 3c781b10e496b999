from django.urls import path

from metis_review.trials import views

urlpatterns = [
    path("trials/", views.trials, name="trials"),
    path("trials/new/", views.new_trial, name="new_trial"),
    path("trials/<int:trial_id>/", views.trial, name="trial"),
    path("trials/<int:trial_id>/result.json", views.download, name="download_trial"),
    path("trials/<int:trial_id>/cut-short/", views.cut_short, name="cut_trial_short"),
    path("trials/<int:trial_id>/abandon/", views.abandon, name="abandon_trial"),
]
