"""Synthetic test records: small edits of real ones, each with a stated contract."""
