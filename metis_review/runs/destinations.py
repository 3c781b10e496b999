"""Where records and keys may go. That is for the admin or the operator to say, never a config."""

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from pipeline.agents.command import CommandConfig
from pipeline.configuration import Config


def is_allowed(actor: Actor, destination: str | None) -> bool:
    allowed = {address.rstrip("/") for address in actor.policy.allowed_destinations}
    return destination is None or destination.rstrip("/") in allowed


def check_destination(actor: Actor, destination: str | None) -> None:
    if not is_allowed(actor, destination):
        raise BadInputError(
            f"Records may not be sent to {destination}. The project's admin can allow that "
            "address under Settings, Policy."
        )


def allowed_keys(actor: Actor) -> list[tuple[str, str]]:
    """Each variable with an address that its key may be sent to."""
    lines = (line.split() for line in actor.policy.allowed_keys)
    return [(words[0], words[1].rstrip("/")) for words in lines if len(words) == 2]


def check_key(actor: Actor, config: Config) -> None:
    sender = config.model if isinstance(config, CommandConfig) else config
    variable = getattr(sender, "api_key_env", None)
    if variable and (variable, config.destination) not in allowed_keys(actor):
        raise BadInputError(
            f"The key in {variable} may not be sent to {config.destination}. The project's "
            f"admin can allow it by adding “{variable} {config.destination}” to the keys under "
            "Settings, Policy."
        )
