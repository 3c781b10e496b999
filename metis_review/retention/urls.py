from django.urls import path

from metis_review.retention import views

urlpatterns = [
    path("retention/", views.matters, name="retention"),
    path("retention/many/", views.many, name="retention_of_many"),
    path("retention/<int:matter_id>/", views.matter, name="matter_retention"),
]
