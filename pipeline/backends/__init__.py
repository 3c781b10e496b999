"""The built-in agents. Each plays the three roles of the L4 pipeline."""
