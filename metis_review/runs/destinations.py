"""Where records and keys may go, and at what price. That is never for a config to say."""

from collections import defaultdict
from decimal import Decimal

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.runs.costs import paid_model
from metis_review.runs.models import Candidate, Judge
from pipeline.agents.command import CommandConfig
from pipeline.configuration import Config
from pipeline.providers.settings import Price

MOST_MACHINES = 50


def is_allowed(actor: Actor, destination: str | None) -> bool:
    allowed = {address.rstrip("/") for address in actor.policy.allowed_destinations}
    return destination is None or destination.rstrip("/") in allowed


def barred(actor: Actor) -> dict[str, list[str]]:
    """The addresses that are not allowed, each with the candidates and judges that would use it."""
    waiting = defaultdict(list)
    for kind in (Candidate, Judge):
        for each in kind.objects.filter(project=actor.project).order_by("-id")[:MOST_MACHINES]:
            if (config := each.settings) and not is_allowed(actor, config.destination):
                waiting[str(config.destination)].append(each.name)
    return dict(waiting)


def check_destination(actor: Actor, destination: str | None) -> None:
    if not is_allowed(actor, destination):
        raise BadInputError(
            f"Records may not be sent to {destination}. The project's admin can allow that "
            "address under Settings, Providers."
        )


def allowed_keys(actor: Actor) -> list[tuple[str, str]]:
    """Each variable with an address that its key may be sent to."""
    lines = map(str.split, actor.policy.allowed_keys)
    return [(variable, address.rstrip("/")) for variable, address in lines]


def prices(actor: Actor) -> dict[str, Price]:
    lines = map(str.split, actor.policy.model_prices)
    return {name: Price(input=Decimal(read), output=Decimal(out)) for name, read, out in lines}


def check_provider(actor: Actor, config: Config) -> None:
    """What a member's config may name. One that set its own price could slip any budget."""
    _check_key(actor, config)
    if (paid := paid_model(config)) and prices(actor).get(paid.model) != paid.price:
        raise BadInputError(
            f"The model {paid.model} is not listed at that price. The project's admin lists "
            "models and their prices under Settings, Providers."
        )


def _check_key(actor: Actor, config: Config) -> None:
    sender = config.model if isinstance(config, CommandConfig) else config
    variable = getattr(sender, "api_key_env", None)
    if variable and (variable, config.destination) not in allowed_keys(actor):
        raise BadInputError(
            f"The key in {variable} may not be sent to {config.destination}. The project's "
            f"admin can allow it by adding “{variable} {config.destination}” to the keys under "
            "Settings, Providers."
        )
