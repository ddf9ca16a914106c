"""PostgreSQL and Valkey for one data folder, on private Unix sockets. Nothing here imports Django."""
