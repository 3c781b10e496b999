from django.urls import path

from metis_review.workflows.views import (
    batches,
    boundaries,
    calibration,
    cases,
    disputes,
    history,
    inbox,
    review,
)

urlpatterns = [
    path("review/", review.review, name="review"),
    path("review/<int:question_id>/lock/", review.lock, name="lock"),
    path("review/<int:question_id>/finish/", review.finish, name="finish"),
    path("review/<int:question_id>/draft/", review.draft, name="draft"),
    path("review/<int:question_id>/postpone/", review.postpone, name="postpone"),
    path("review/renew/", review.renew, name="renew"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/<int:question_id>/bring-back/", inbox.bring_back, name="bring_back"),
    path("history/", history.history, name="history"),
    path("history/<int:judgment_id>/", history.reopen, name="reopen"),
    path("batches/", batches.batches, name="batches"),
    path("batches/list/", batches.batch, name="batch"),
    path("disputes/", disputes.disputes, name="disputes"),
    path("disputes/list/", batches.rulings, name="dispute_list"),
    path("boundaries/", boundaries.boundaries, name="boundaries"),
    path("boundaries/<str:field>/", boundaries.boundary, name="boundary"),
    path("boundaries/<str:field>/open/", boundaries.open_notes, name="open_notes"),
    path("boundaries/<int:question_id>/no-rule/", boundaries.no_rule, name="no_rule"),
    path("calibration/", calibration.calibration, name="calibration"),
    path("calibration/close/", calibration.close, name="close_calibration"),
    path("calibration/<int:question_id>/example/", calibration.example, name="example"),
    path("records/<int:record_id>/cases/<str:field>/look/", cases.look, name="look"),
    path("records/<int:record_id>/cases/<str:field>/ask/", cases.ask, name="ask"),
]
