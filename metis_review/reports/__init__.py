"""Reads that span apps: status, holds, scores and exports. Nothing here writes."""
