from django.urls import path

from metis_review.audits.views import audits, labelling

urlpatterns = [
    path("review/drawn/", labelling.label, name="drawn"),
    path("review/drawn/renew/", labelling.renew, name="label_renew"),
    path("review/drawn/<int:drawn_id>/lock/", labelling.answer, name="label_lock"),
    path("review/drawn/<int:drawn_id>/draft/", labelling.draft, name="label_draft"),
    path("review/drawn/<int:drawn_id>/postpone/", labelling.postpone, name="label_postpone"),
    path("review/drawn/records/<int:record_id>/page/", labelling.page_picture, name="label_page"),
    path("audits/", audits.audits, name="audits"),
    path("audits/<int:audit_id>/", audits.audit, name="audit"),
    path("audits/<int:audit_id>/close/", audits.close, name="close_audit"),
    path("audits/<int:audit_id>/look/", audits.look, name="open_audit_failures"),
    path("audits/<int:audit_id>/sample/", audits.sample, name="audit_sample"),
]
