"""Which workers are alive. It is kept in PostgreSQL, so it can be told when Redis is down."""

import os
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from metis_review.work.models import Heartbeat

BEAT_SECONDS = 5
SILENCE = timedelta(seconds=30)


def beat() -> None:
    Heartbeat.objects.update_or_create(name=_own_name(), defaults={"seen_at": Now()})
    Heartbeat.objects.filter(seen_at__lt=Now() - SILENCE * 10).delete()


def sign_off() -> None:
    Heartbeat.objects.filter(name=_own_name()).delete()


def living_workers() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gte=Now() - SILENCE).order_by("started_at")


def _own_name() -> str:
    return f"{socket.gethostname()}, process {os.getpid()}"
