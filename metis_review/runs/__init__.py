"""Candidates and judges, and everything that a machine has said about a case."""
