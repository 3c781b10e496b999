"""The escalation controller: a pure state machine, whose state is the fold of its events."""
