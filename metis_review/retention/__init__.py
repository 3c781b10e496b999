"""How long a matter is kept, legal holds, and the purge."""
