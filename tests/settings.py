"""The product's settings with a fast password hasher, for the tests and what they start."""

from metis_review.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
