"""The five gates on real evidence, sign-off, the manifest, and what follows a release."""
