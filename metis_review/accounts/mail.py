from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string

from metis_review.work.performing import log_failure


def is_set_up() -> bool:
    return ".dummy." not in settings.EMAIL_BACKEND


def send(address: str, subject: str, template: str, context: dict[str, Any]) -> bool:
    """Says whether a mail server took it."""
    if not is_set_up():
        return False
    try:
        send_mail(subject, render_to_string(template, context), None, [address])
    except OSError as error:
        log_failure("Sending mail", error)
        return False
    return True
