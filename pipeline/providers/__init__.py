"""Language models behind one small interface, for agents, judges and the sandbox."""
