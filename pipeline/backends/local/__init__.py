"""A small agent that needs no key: retrieval and an entailment model on the CPU."""
