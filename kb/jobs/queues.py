"""Which queue a job travels on. Reading files has its own, so that a long one holds up nothing else."""

GENERAL, INGESTION = "general", "ingestion"
QUEUES = (GENERAL, INGESTION)
INGESTING = frozenset({"index_revision", "submit_and_approve", "sync_connector"})

_served = set(QUEUES)


def queue_of(job_name: str) -> str:
    return INGESTION if job_name in INGESTING else GENERAL


def serve_only(queue: str) -> None:
    """A worker says so as it starts. Any other process may run any job inline."""
    _served.intersection_update([queue])


def is_served_here(job_name: str) -> bool:
    return queue_of(job_name) in _served
