"""Replays review policies on labelled cases, to see which finds the most errors for the effort."""
