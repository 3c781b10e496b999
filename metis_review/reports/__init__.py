"""Reads that span apps: status, holds, scores and exports. Large ones go to the worker."""
