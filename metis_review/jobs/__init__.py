"""The worker, which does the work that is owed."""
