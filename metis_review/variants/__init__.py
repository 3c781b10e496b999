"""Synthetic records, their lineage, and the approval of what makes them."""
