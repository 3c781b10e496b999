import re
from typing import Any, Protocol, TypeVar

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import Action
from metis_review.runs.models import Machine

M = TypeVar("M", bound=Machine)

NAME = re.compile(r"\w[\w.+-]{0,99}")


class Config(Protocol):
    def digest(self) -> str: ...
    def model_dump(self, *, mode: str) -> dict[str, Any]: ...


@action
def register(actor: Actor, kind: type[M], name: str, config: Config | None = None) -> M:
    """A candidate or a judge. A name stands for one exact version, for good."""
    actor.require(Action.RUN)
    noun = kind.__name__.lower()
    if not NAME.fullmatch(name):
        raise BadInputError(
            f"“{name}” cannot name a {noun}: use up to 100 letters, digits, dots and hyphens."
        )
    content = config.model_dump(mode="json") if config else None
    identity = config.digest() if config else digest({"imported": name})
    machine, new = kind._default_manager.get_or_create(
        project=actor.project, name=name, defaults={"config": content, "config_digest": identity}
    )
    if new:
        record(actor, f"{noun}.registered", machine)
    elif config and machine.config_digest != identity:
        raise BadInputError(
            f"The {noun} “{name}” already exists with other settings. "
            "Give the new version a new name."
        )
    return machine
