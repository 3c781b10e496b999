"""Reads what other evaluation and annotation tools have saved."""
