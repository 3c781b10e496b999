"""The admin's and the auditor's work: people, authority, walls, policy and the ledger."""
