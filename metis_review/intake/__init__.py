"""From an empty installation to a first question, and every later upload."""
