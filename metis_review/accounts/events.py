"""Signing in belongs to no project and so to no ledger. It goes to the server's log."""

import logging

from allauth.core import context

logger = logging.getLogger(__name__)


def log_event(what: str, account_id: int | None) -> None:
    logger.info(what, extra={"request": context.request, "facts": {"account": account_id}})
