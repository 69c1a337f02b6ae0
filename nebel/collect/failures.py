"""How a step can fail, and what the collector does about each kind."""

from nebel.errors import NebelError


class SourceError(NebelError):
    """It may pass. The task is tried again later, and a run of these makes the source back off."""


class PageError(SourceError):
    """One address is missing, forbidden, off the source's hosts or too large. Its task is dropped."""


class UnreachableError(SourceError):
    """No connection could be made. The source backs off, and its task stays first in line."""


class UnhealthyError(SourceError):
    """The service answers with something other than text to learn. The task is dropped; the source rests."""


class WaitError(SourceError):
    """The service asked for a pause. The source waits, also across restarts."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class Stopped(BaseException):
    """The daemon is stopping. Like KeyboardInterrupt, this passes through `except Exception`."""
