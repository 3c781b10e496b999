from django.urls import path

from metis_review.variants.views import follow_ups, transformations, variants

urlpatterns = [
    path("variants/", variants.variants, name="variants"),
    path("variants/<int:record_id>/", variants.variant, name="variant"),
    path("variants/from/<int:record_id>/", variants.edit, name="write_test_case"),
    path("variants/follow-ups/", follow_ups.follow_up_tests, name="follow_ups"),
    path("transformations/", transformations.transformations, name="transformations"),
    path("transformations/<slug:name>/", transformations.transformation, name="transformation"),
]
