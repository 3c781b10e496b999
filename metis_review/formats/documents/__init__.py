"""The text of PDF, Word, HTML and e-mail files."""
