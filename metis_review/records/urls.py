from django.urls import path

from metis_review.records import views

urlpatterns = [
    path("records/", views.records, name="records"),
    path("records/<int:record_id>/text/", views.whole_text, name="record_text"),
]
