"""Runs and checks an agent. Nothing here imports Django."""
