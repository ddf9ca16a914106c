"""One module for each kind of database. Each has `fetch` and `inspect`; only the gate calls `fetch`."""
