from django.urls import path

from metis_review.search.views import precedents, records

urlpatterns = [
    path("records/", records.records, name="records"),
    path("decisions/", precedents.precedents, name="decisions"),
]
