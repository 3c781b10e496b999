from django.urls import path

from metis_review.releases.views import overview, plans, release

urlpatterns = [
    path("releases/", overview.releases, name="releases"),
    path("releases/check/", overview.development_check, name="development_check"),
    path("releases/check/unanswered/", overview.unanswered, name="unanswered_gold"),
    path("releases/nominate/", overview.nominate, name="nominate"),
    path("releases/incumbent/", overview.declare_incumbent, name="declare_incumbent"),
    path("releases/roll-back/", overview.roll_back, name="roll_back"),
    path("releases/key/", release.public_key, name="public_key"),
    path("releases/plan/", plans.plan, name="plan"),
    path("releases/plan/edit/", plans.edit, name="edit_plan"),
    path("releases/plan/register/", plans.register, name="register_plan"),
    path("releases/<int:nomination_id>/", release.release, name="release"),
    path("releases/<int:nomination_id>/report/", release.report, name="release_report"),
    path("releases/<int:nomination_id>/sign/", release.sign, name="sign_release"),
    path("releases/<int:nomination_id>/revoke/", release.revoke, name="revoke"),
    path("releases/<int:nomination_id>/manifest/", release.download, name="manifest"),
]
