from django.urls import path

from metis_review.administration.views import (
    authority,
    ledger,
    people,
    policy,
    readings,
    team,
    walls,
)

urlpatterns = [
    path("people/", people.people, name="people"),
    path("people/invite/", people.invite, name="invite"),
    path("people/invitations/<int:invitation_id>/revoke/", people.revoke, name="revoke_invitation"),
    path("people/<int:member_id>/", people.member, name="member"),
    path("people/<int:member_id>/active/", people.activity, name="member_activity"),
    path("team/", team.team, name="team"),
    path("authority/", authority.editor, name="authority"),
    path("authority/history/", authority.history, name="authority_history"),
    path("authority/who/", authority.who_could_answer, name="who_could_answer"),
    path("walls/", walls.walls, name="walls"),
    path("walls/matters/", walls.matters, name="wall_matters"),
    path("walls/<int:wall_id>/lift/", walls.lift, name="lift_wall"),
    path("policy/", policy.policy, name="policy"),
    path("providers/", policy.providers, name="providers"),
    path("policy/history/", policy.history, name="policy_history"),
    path("readings/", readings.readings, name="readings"),
    path("ledger/", ledger.ledger, name="ledger"),
    path("ledger/checkpoint/", ledger.checkpoint, name="checkpoint"),
    path("ledger/verification/", ledger.verification, name="verification"),
]
