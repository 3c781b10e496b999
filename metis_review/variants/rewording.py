"""The model that rewords sentences: only one that the admin has named, at an allowed address."""

import logging
from decimal import Decimal

from metis_review.accounts.actor import Actor
from metis_review.errors import BadInputError
from metis_review.home import Home
from metis_review.runs.costs import paid_model
from metis_review.runs.destinations import check_destination
from metis_review.runs.models import Candidate, Judge
from pipeline.budget import Budget
from pipeline.contracts import Outcome
from pipeline.environment import Environment
from pipeline.errors import UnavailableError
from pipeline.providers.model import Completion, Model, Prompt
from pipeline.providers.settings import AnthropicSettings

logger = logging.getLogger(__name__)


def rewording_settings(actor: Actor) -> AnthropicSettings:
    """BadInputError says why no model may reword."""
    name = actor.policy.rewording_model
    if not name:
        raise BadInputError("No model is chosen. The admin can name one under Settings, Providers.")
    named = {"project": actor.project, "name": name}
    machine = Judge.objects.filter(**named).first() or Candidate.objects.filter(**named).first()
    settings = paid_model(machine.settings) if machine else None
    if settings is None:
        raise BadInputError(
            f"“{name}” is not a judge or a candidate that calls a language model. "
            "The admin can name another under Settings, Providers."
        )
    check_destination(actor, settings.destination)
    return settings


def open_rewording_model(actor: Actor) -> Model | None:
    """For one family. Without a model, the other transformations take its share."""
    if not actor.policy.rewording_model:
        return None
    budget = Budget(Decimal(str(actor.policy.rewording_budget)))
    environment = Environment(models=Home.current().cache / "models", budget=budget)
    try:
        return _UntilUnavailable(rewording_settings(actor).open_model(environment))
    except (BadInputError, UnavailableError) as error:
        logger.warning("Variants are made without rewording. %s", error)
        return None


class _UntilUnavailable:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._trouble = ""

    def complete(self, prompt: Prompt) -> Completion:
        if not self._trouble:
            try:
                return self._model.complete(prompt)
            except UnavailableError as error:
                self._trouble = str(error)
                logger.warning("The rest of the family is made without rewording. %s", error)
        return Completion(Outcome.FAILED, error=self._trouble)
