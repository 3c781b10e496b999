"""People, projects, and the authority that each person has in each project."""
