"""Questions and blind judgments. It lies below `runs`, so it cannot see a machine's answer."""
