"""How often one token may call."""

from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest
from ninja.errors import Throttled
from ninja.throttling import SimpleRateThrottle
from redis import RedisError

from metis_review.api import limits
from metis_review.api.models import Token


class _Shared(SimpleRateThrottle):
    """One for each call: ninja's keeps the caller in itself, so threads must not share it."""

    def __init__(self, token: Token) -> None:
        super().__init__(f"{limits.CALLS_A_MINUTE}/m")
        self.token = token

    def get_cache_key(self, request: HttpRequest) -> str:
        return f"api-calls-{self.token.pk}"

    def check(self, request: HttpRequest) -> None:
        if not self.allow_request(request):
            raise Throttled(self.wait())  # type: ignore[arg-type]


class _InThisProcess(_Shared):
    cache = LocMemCache("api-calls", {})


def count_call(request: HttpRequest, token: Token) -> None:
    try:
        _Shared(token).check(request)
    except RedisError:
        _InThisProcess(token).check(request)
