"""Signed statements that anyone can check with a public key, and no server."""
