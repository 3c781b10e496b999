"""The versions of a project's rubric."""
