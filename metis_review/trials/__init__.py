"""The study's arms, compared on new matters with real reviewers and a blind panel."""
