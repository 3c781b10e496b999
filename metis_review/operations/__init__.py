"""For whoever runs the installation: backups, health, and the state of the worker."""
