from django.urls import path

from metis_review.admission.views import batch, custody, exchange

urlpatterns = [
    path("custody/", custody.overview, name="custody"),
    path("custody/<int:batch_id>/", batch.batch, name="sealed_batch"),
    path("custody/<int:batch_id>/assign/", batch.assign, name="assign_batch"),
    path("custody/<int:batch_id>/commit/", batch.commit, name="commit_batch"),
    path("custody/<int:batch_id>/resume/", batch.resume, name="resume_batch"),
    path("custody/<int:batch_id>/close/", batch.close, name="close_batch"),
    path("custody/<int:batch_id>/abandon/", batch.abandon, name="abandon_batch"),
    path("custody/<int:batch_id>/void/", batch.void, name="void_batch"),
    path("custody/<int:batch_id>/withdraw/", batch.withdraw, name="withdraw_batch"),
    path("custody/<int:batch_id>/retire/", batch.retire, name="retire_batch"),
    path("custody/<int:batch_id>/inputs/", exchange.inputs, name="sealed_inputs"),
    path("custody/<int:batch_id>/answers/", exchange.answers, name="sealed_answers"),
    path("custody/<int:batch_id>/labels/", exchange.labels, name="sealed_labels"),
]
