"""Why a run must wait. These say nothing about the agent, so none is recorded as an attempt."""


class UnavailableError(Exception):
    """Something that the run needs is missing. The message names it and the remedy."""


class BudgetSpentError(UnavailableError):
    """The run's budget, or the provider's account, cannot pay for the next call."""
