"""Cases drawn by a design, their blind labels, and random audits. Admission uses the first two."""
