from django.urls import path

from metis_review.decisions import views

urlpatterns = [
    path("decisions/<int:decision_id>/", views.decision, name="decision"),
]
