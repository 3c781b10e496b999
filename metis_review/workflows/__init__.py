"""What spans apps: examining answers, the reveal, settling a question, changing a rule."""
