from django.urls import path

from metis_review.gold import views

urlpatterns = [
    path("gold/", views.gold, name="gold"),
]
