"""Bubblewrap confines a command, and a seccomp filter notices what it attempts."""
