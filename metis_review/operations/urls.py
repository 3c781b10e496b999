from django.urls import path

from metis_review.operations import views

urlpatterns = [
    path("work/", views.background_work, name="background_work"),
    path("work/retry/", views.retry, name="retry_work"),
]
