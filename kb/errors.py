"""The errors that a person can cause and mend. Every way in shows their message, and never a traceback."""


class Problem(Exception):
    """Something that the caller can put right. The message names the cause."""


class Invalid(Problem):
    """A bad value. `field` is its dotted path in the content, or empty when no single field is at fault."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.field = field
        self.message = message


class Forbidden(Problem):
    """The actor may not do this."""


class Stale(Problem):
    """What the actor looked at has changed since."""


class Busy(Problem):
    """Not now. `status` is 429 for the asker's own limit and 503 for overload; `retry_after` is in seconds."""

    def __init__(self, message: str, status: int, retry_after: int) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
