"""What one caller may ask for. The reference page and docs/api.md state these."""

ITEMS_SENT = 5_000
ITEMS_READ = 1_000
CALLS_A_MINUTE = 600
TOKEN_DAYS = 365
