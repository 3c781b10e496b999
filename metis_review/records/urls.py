from django.urls import path

from metis_review.records import matter_views, views

urlpatterns = [
    path("matters/", matter_views.matters, name="matters"),
    path("matters/<int:matter_id>/", matter_views.matter, name="matter"),
    path("records/<int:record_id>/text/", views.whole_text, name="record_text"),
    path("records/<int:record_id>/original/", views.original, name="record_original"),
    path("records/<int:record_id>/page/", views.page_picture, name="record_page"),
]
