"""Investigations of failure mechanisms, and what is remembered of them."""
