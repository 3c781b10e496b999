"""The record of each settled question."""
