"""Backups, restoring, upgrades, and changing the secret key."""
