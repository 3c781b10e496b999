from django.urls import path

from metis_review.escalations.views import failures, incidents, inquiry, listing, tags

urlpatterns = [
    path("escalations/", listing.escalations, name="escalations"),
    path("escalations/incident/", incidents.report, name="report_incident"),
    path("escalations/<int:inquiry_id>/", inquiry.escalation, name="escalation"),
    path("escalations/<int:inquiry_id>/edits/", inquiry.edits, name="escalation_edits"),
    path("escalations/<int:inquiry_id>/start/", inquiry.start, name="start_escalation"),
    path("escalations/<int:inquiry_id>/renew/", inquiry.renew, name="renew_escalation"),
    path("escalations/<int:inquiry_id>/look/", inquiry.look, name="open_decided_cases"),
    path("escalations/<int:inquiry_id>/needed.jsonl", inquiry.needed, name="needed_records"),
    path("escalations/dispositions/<int:disposition_id>.json", inquiry.signed, name="disposition"),
    path("failures/", failures.failures, name="failures"),
    path("failures/<int:escalation_id>/", failures.failure, name="failure"),
    path("failure-tags/", tags.tags, name="failure_tags"),
]
