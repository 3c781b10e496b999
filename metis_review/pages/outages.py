from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from redis import RedisError


class SayWhenRedisIsDown(MiddlewareMixin):
    """Failed sign-ins are counted in Redis, and no password is tried while they cannot be."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return render(request, "503.html", status=503) if isinstance(error, RedisError) else None
