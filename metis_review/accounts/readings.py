"""The log of who read which record. A view cannot forget it: loading the text is what counts.

Rows that hold a record's words report themselves with `loaded`. Code that reads columns without
making such rows, or that shows a record in answer to a form, calls `shown`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse

from metis_review.accounts.actor import Actor
from metis_review.accounts.models import Reading
from metis_review.database.prepared import insert
from metis_review.ledger.recording import action


@dataclass
class _Visit:
    how: Callable[[], str]
    shows_what_it_loads: bool
    unsaved: set[int] = field(default_factory=set)
    saved: set[int] = field(default_factory=set)

    def save(self, actor: Actor | None) -> None:
        if actor and (new := self.unsaved - self.saved):
            _store(actor, self.how(), sorted(new))
            self.saved |= new


_visit: ContextVar[_Visit | None] = ContextVar("visit", default=None)


def loaded(record_id: int) -> None:
    if (visit := _visit.get()) and visit.shows_what_it_loads:
        visit.unsaved.add(record_id)


def shown(record_ids: Iterable[int]) -> None:
    if visit := _visit.get():
        visit.unsaved.update(record_ids)


def about_to_show(actor: Actor, record_id: int) -> None:
    """From inside an action, whose commit then serves for the log too."""
    if visit := _visit.get():
        visit.unsaved.add(record_id)
        visit.save(actor)


@contextmanager
def logged(actor: Actor, how: str) -> Iterator[None]:
    """Whatever is read in the block is in the log before it can be handed on."""
    with _during(_Visit(lambda: how, shows_what_it_loads=True)) as visit:
        yield
    visit.save(actor)


def log_readings(
    respond: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        def page_name() -> str:
            return (request.resolver_match and request.resolver_match.url_name) or "API"

        # An action loads records to check them, and shows none of them.
        with _during(_Visit(page_name, shows_what_it_loads=request.method == "GET")) as visit:
            response = respond(request)
        actor = getattr(request, "actor", None) or getattr(request, "auth", None)
        if actor and response.status_code < 300:
            visit.save(actor)
            if isinstance(response, StreamingHttpResponse) and not isinstance(
                response, FileResponse
            ):
                response.streaming_content = _each_logged(actor, page_name(), iter(response))
        return response

    return middleware


def _each_logged(actor: Actor, how: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    while True:
        with logged(actor, how):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk


@contextmanager
def _during(visit: _Visit) -> Iterator[_Visit]:
    token = _visit.set(visit)
    try:
        yield visit
    finally:
        _visit.reset(token)


@action
def _store(actor: Actor, how: str, record_ids: list[int]) -> None:
    by_token = hasattr(actor, "token")
    who = {"project_id": actor.project_id, "user_id": actor.user_id, "by_token": by_token}
    insert(Reading(**who, how=how, record_ids=record_ids))
