"""Matters, their records, and the walls that screen people from them."""
