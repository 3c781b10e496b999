"""The controller's hands: it gathers what the state machine needs, and tells it what it found."""
