"""Finding records and precedents by their words."""
