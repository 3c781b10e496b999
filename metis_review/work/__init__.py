"""Work that is owed. PostgreSQL is the record of it; Redis only carries the next few ids."""
