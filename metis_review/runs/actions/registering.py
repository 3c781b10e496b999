import re
from collections.abc import Mapping
from typing import Any

from django.core.files import File

from metis_review.accounts.actions import set_policy
from metis_review.accounts.actor import Actor
from metis_review.accounts.models import PolicyVersion
from metis_review.database import locks
from metis_review.errors import BadInputError
from metis_review.ledger.digests import digest
from metis_review.ledger.recording import action, record
from metis_review.rules.authority import Action
from metis_review.runs import destinations, uploads
from metis_review.runs.models import Candidate, M
from pipeline.agents.command import CommandConfig
from pipeline.configuration import Config

NAME = re.compile(r"\w[\w.+-]{0,99}")


@action
def register(actor: Actor, kind: type[M], name: str, config: Config | None = None) -> M:
    """A candidate or a judge. A name stands for one exact version, for good."""
    actor.require(Action.RUN)
    if actor.member and isinstance(config, CommandConfig):
        raise BadInputError(
            "Only the machine's operator can name a folder on the server. "
            "Upload the agent's files as a zip, under Agent, Candidates."
        )
    if actor.member and config:
        destinations.check_provider(actor, config)
    return _register(actor, kind, name, config)


@action
def register_and_allow(actor: Actor, kind: type[M], name: str, config: Config) -> M:
    """For the operator, who holds the keys and may set policy anyway."""
    machine = register(actor, kind, name, config)
    allow_destination(actor, name, config)
    return machine


@action
def register_upload(
    actor: Actor, name: str, settings: Mapping[str, Any], upload: "File[bytes]"
) -> Candidate:
    """A `command` candidate whose files come in a zip."""
    actor.require(Action.RUN)
    config = uploads.config_for(upload, settings)
    destinations.check_provider(actor, config)
    return _register(actor, Candidate, name, config, upload=uploads.keep(actor.project_id, upload))


@action
def renew(actor: Actor, machine: M, name: str) -> M:
    """The same settings with today's code, which makes another version."""
    actor.require(Action.RUN)
    files = {"upload": machine.upload} if isinstance(machine, Candidate) else {}
    return _register(actor, type(machine), name, machine.settings, **files)


@action
def allow_destination(actor: Actor, name: str, config: Config) -> PolicyVersion | None:
    """The new version of the policy, unless the address was allowed already."""
    locks.take(locks.Lock.SETTINGS, actor.project_id)
    actor.forget(PolicyVersion)
    if destinations.is_allowed(actor, config.destination):
        return None
    allowed = (*actor.policy.allowed_destinations, config.destination)
    policy = actor.policy.model_copy(update={"allowed_destinations": allowed})
    return set_policy(actor, policy, f"Registered “{name}”, which is at {config.destination}.")


def _register(actor: Actor, kind: type[M], name: str, config: Config | None, **more: str) -> M:
    noun = kind.__name__.lower()
    if not NAME.fullmatch(name):
        raise BadInputError(
            f"“{name}” cannot name a {noun}: use up to 100 letters, digits, dots and hyphens."
        )
    content = config.model_dump(mode="json") if config else None
    identity = config.digest() if config else digest({"imported": name})
    machine, new = kind._default_manager.get_or_create(
        project=actor.project,
        name=name,
        defaults={"config": content, "config_digest": identity, **more},
    )
    if new:
        record(actor, f"{noun}.registered", machine)
    elif config and machine.config_digest != identity:
        raise BadInputError(
            f"The {noun} “{name}” already exists with other settings. "
            "Give the new version a new name."
        )
    return machine
