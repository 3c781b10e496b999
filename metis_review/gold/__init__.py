"""Versioned labels. Only people's decisions and people's imported labels lead here."""
