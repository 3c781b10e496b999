"""A cached value is never run. tests/work/test_worker.py shows the same of a job."""

import os
import pickle

from django.core.cache import cache

from metis_review.work.queues import queue_for


class MakesAFolder:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_a_cached_value_that_this_installation_did_not_sign_is_never_unpickled(db, tmp_path):
    redis, key = queue_for(background=False).connection, cache.make_key("planted")
    cache.set("planted", [1])
    planted = pickle.dumps(MakesAFolder(tmp_path / "made"))

    for value in (planted, redis.get(key)[:32] + planted):
        redis.set(key, value)
        assert cache.get("planted", "missing") == "missing"
    assert not (tmp_path / "made").exists()


def test_cached_values_come_back_as_they_were_until_the_secret_key_changes(db, settings):
    for value in (0, 7, True, "7", [1.5], {"a": (1, 2)}):
        cache.set("kept", value)
        assert repr(cache.get("kept")) == repr(value)

    settings.SECRET_KEY = "another"

    assert cache.get("kept") is None
