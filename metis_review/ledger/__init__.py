"""Who did what, in order, hash-chained. It holds ids and salted digests, never text."""
