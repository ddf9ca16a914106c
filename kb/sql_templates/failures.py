"""Why SQL did not run."""

from kb.errors import Problem


class Failure(Problem):
    """The message is safe for any asker. `detail` may name tables and hosts, so it is for analysts and the log."""

    code = "failed"
    message = "The database could not run this query."

    def __init__(self, detail: str = "") -> None:
        super().__init__(self.message)
        self.detail = detail or self.message


class SourceDown(Failure):
    code = "source_down"
    message = "The database that holds these numbers cannot be reached at the moment."


class SourceBusy(SourceDown):
    message = "The database that holds these numbers is busy or not answering. Try again in a moment."


class SourceStopped(SourceDown):
    message = "The database that holds these numbers has been stopped by an admin for now."


class TimedOut(Failure):
    code = "timed_out"
    message = "The query took too long, and was stopped."


class Refused(Failure):
    code = "refused_by_gate"
    message = "The safety check on queries refused to run this one."
