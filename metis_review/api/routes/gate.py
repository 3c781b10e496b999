"""What every route shares: who may call it, how often, and how it refuses."""

from collections.abc import Callable
from typing import Any, TypeVar

import pydantic
import pydantic_core
from django.http import HttpRequest
from django.utils import timezone
from ninja import NinjaAPI, Router
from ninja.errors import ValidationError, ValidationErrorContext
from ninja.parser import Parser
from ninja.renderers import JSONRenderer
from ninja.security import HttpBearer
from ninja.throttling import SimpleRateThrottle
from redis import RedisError

from metis_review.api import limits
from metis_review.api.access import Caller, access_by_token
from metis_review.api.actions import note_use
from metis_review.errors import BadInputError
from metis_review.formats.json_lines import parse_json
from metis_review.formats.problems import quoted
from metis_review.formats.storable import fault_in
from metis_review.rules.authority import Action

View = TypeVar("View", bound=Callable[..., Any])

REFUSALS = frozenset({400, 401, 403, 404, 411, 413, 429})


class Call(HttpRequest):
    auth: Caller


class Problem(pydantic.BaseModel):
    error: str = pydantic.Field(description="The cause, and what to do about it.")


class Given(pydantic.BaseModel):
    """A request's body. A key that is misspelled must not pass for one that was left out."""

    model_config = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _is_storable(cls, given: Any) -> Any:
        for key, value in given.items() if isinstance(given, dict) else ():
            # An import's items are checked one by one, so that it can say which is at fault.
            if fault := fault_in(key) or (key != "items" and fault_in(value)):
                raise ValueError(f"{quoted(key)} {fault}")
        return given


class Bearer(HttpBearer):
    """Authority is checked before the request is read, so a refusal says nothing of its content."""

    def __init__(self, open_to: tuple[Action, ...]) -> None:
        super().__init__()
        self.open_to = open_to

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        caller = access_by_token(token.strip())
        if self.open_to and caller.actions.isdisjoint(self.open_to):
            caller.require(self.open_to[0])
        if caller.token.last_used_on != timezone.localdate():
            note_use(caller.holder, caller.token)
        return caller


class RatePerToken(SimpleRateThrottle):
    def get_cache_key(self, request: Any) -> str:
        return f"api-calls-{request.auth.token.pk}"

    def allow_request(self, request: HttpRequest) -> bool:
        """Only a valid token gets this far, so the limit guards no secret and may lapse."""
        try:
            return super().allow_request(request)
        except RedisError:
            return True


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            return parse_json(request.body.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise BadInputError("it is not UTF-8; send it as that") from None


class AsExported(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return pydantic_core.to_json(data)


class Api(NinjaAPI):
    def validation_error_from_error_contexts(
        self, error_contexts: list[ValidationErrorContext[Any]]
    ) -> ValidationError:
        """Ninja would drop the values that were given, which our messages quote."""
        errors = (context.pydantic_validation_error for context in error_contexts)
        problems = (problem for error in errors for problem in error.errors(include_url=False))
        # The first part of a place is the view's own name for the body or the query.
        return ValidationError([{**p, "loc": p["loc"][1:] or p["loc"]} for p in problems])


RATE = RatePerToken(f"{limits.CALLS_A_MINUTE}/m")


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
                throttle=RATE,
                response={200: gives, REFUSALS: Problem},
                summary=summary,
                openapi_extra=options.pop("openapi_extra", {}) | scopes,
                **{"operation_id": view.__name__} | options,
            )(view)

        return register
