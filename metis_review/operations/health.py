"""For a load balancer or a monitor. They need no sign-in, and say nothing but yes or no."""

from collections.abc import Callable

from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe
from redis import RedisError

from metis_review.work.heartbeats import living_workers
from metis_review.work.queues import queue_for


@require_safe
def live(request: HttpRequest) -> JsonResponse:
    return _answer()


@require_safe
def ready(request: HttpRequest) -> JsonResponse:
    return _answer(database=database_answers, redis=redis_answers)


@require_safe
def worker(request: HttpRequest) -> JsonResponse:
    return _answer(worker=living_workers().exists)


def database_answers() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return True


def redis_answers() -> bool:
    return bool(queue_for(background=False).connection.ping())


def passes(probe: Callable[[], bool]) -> bool:
    try:
        return probe()
    except (DatabaseError, RedisError):
        return False


def _answer(**probes: Callable[[], bool]) -> JsonResponse:
    results = {name: passes(probe) for name, probe in probes.items()}
    ok = all(results.values())
    return JsonResponse({"ok": ok} | results, status=200 if ok else 503)
