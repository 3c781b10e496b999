"""Errors whose message is written for the person who caused them."""


class BadInputError(Exception):
    """What was given cannot be used. The message names the cause and the remedy."""


class NotAllowedError(Exception):
    """The actor lacks the authority. The message says who can grant it."""
