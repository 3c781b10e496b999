"""What every route shares: who may call it, and how it is described."""

from collections.abc import Callable
from typing import Any, TypeVar

import pydantic
from django.http import HttpRequest
from django.utils import timezone
from ninja import Router
from ninja.security import HttpBearer

from metis_review.api.access import Caller, access_by_token
from metis_review.api.actions import note_use
from metis_review.api.routes.rate import count_call
from metis_review.rules.authority import Action

View = TypeVar("View", bound=Callable[..., Any])

REFUSALS = frozenset({400, 401, 403, 404, 411, 413, 429})


class Call(HttpRequest):
    auth: Caller


class Problem(pydantic.BaseModel):
    error: str = pydantic.Field(description="The cause, and what to do about it.")


class Bearer(HttpBearer):
    """Authority is checked before the request is read, so a refusal says nothing of its content."""

    def __init__(self, open_to: tuple[Action, ...]) -> None:
        super().__init__()
        self.open_to = open_to

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        caller = access_by_token(token.strip())
        if self.open_to and caller.actions.isdisjoint(self.open_to):
            caller.require(self.open_to[0])
        count_call(request, caller.token)
        if caller.token.last_used_on != timezone.localdate():
            note_use(caller.holder, caller.token)
        return caller


class Routes(Router):
    """One section of the reference."""

    def __init__(self, title: str) -> None:
        super().__init__(tags=[title])

    def __call__(
        self, method: str, path: str, *any_of: Action, summary: str, gives: Any, **options: Any
    ) -> Callable[[View], View]:
        """It opens to tokens that may do any of the actions; with none named, to every token."""

        def register(view: View) -> View:
            view.open_to = any_of  # type: ignore[attr-defined]
            scopes = {"x-scopes": [each.value for each in any_of]}
            return self.api_operation(
                [method],
                path,
                auth=Bearer(any_of),
                response={200: gives, REFUSALS: Problem},
                summary=summary,
                openapi_extra=options.pop("openapi_extra", {}) | scopes,
                **{"operation_id": view.__name__} | options,
            )(view)

        return register
