"""The HTTP API, and the tokens that open it."""
