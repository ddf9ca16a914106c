"""Installing on a machine with no network."""
