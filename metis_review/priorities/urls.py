from django.urls import path

from metis_review.priorities import views

urlpatterns = [
    path("order/", views.queue_order, name="queue_order"),
    path("records/<int:record_id>/cases/<str:field>/priority/", views.priority, name="priority"),
]
