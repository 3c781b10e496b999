"""What PostgreSQL itself enforces: roles, sealed rows and locks."""
