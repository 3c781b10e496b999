"""Release plans, sealed batches, and the one comparison that each batch allows."""
