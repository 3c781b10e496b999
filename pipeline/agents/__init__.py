"""A team's own agent, run as a command in the sandbox or reached over HTTP."""
