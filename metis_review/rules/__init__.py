"""Decisions as pure functions of plain values. Nothing here imports Django."""
