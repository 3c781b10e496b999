"""Triage, classify, critic: the pipeline that every built-in backend runs."""
