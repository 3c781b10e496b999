"""Django's Redis cache, with each value signed.

Unpickling can run code, so nothing is unpickled that this installation did not write.
"""

from contextlib import suppress
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.core.cache.backends.redis import RedisCache, RedisSerializer
from django.core.signing import BadSignature
from django.utils.crypto import constant_time_compare, salted_hmac
from redis import RedisError

T = TypeVar("T")

SIGNATURE_BYTES = 32
KEPT_SECONDS = 24 * 3600


def recall(key: str, default: T) -> T:
    """For what can be done without while Redis is down."""
    try:
        return cast(T, cache.get(key, default))
    except RedisError:
        return default


def note(key: str, value: object) -> None:
    with suppress(RedisError):
        cache.set(key, value, KEPT_SECONDS)


class SigningSerializer(RedisSerializer):
    def dumps(self, obj: Any) -> bytes:
        pickled: bytes = super().dumps([obj])  # a bare integer would be left unpickled
        return _signature(pickled) + pickled

    def loads(self, data: Any) -> Any:
        signature, pickled = data[:SIGNATURE_BYTES], data[SIGNATURE_BYTES:]
        if not constant_time_compare(signature, _signature(pickled)):
            raise BadSignature
        return super().loads(pickled)[0]


class SignedCache(RedisCache):
    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params | {"OPTIONS": {"serializer": SigningSerializer}})

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        """A value that is forged, or older than the secret key, is as good as none."""
        try:
            return super().get(key, default, version)
        except BadSignature:
            return default


def _signature(pickled: bytes) -> bytes:
    return salted_hmac("cache", pickled, algorithm="sha256").digest()
