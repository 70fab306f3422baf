"""Failures that a user can act on."""


class RecordError(Exception):
    """The job could not be finished. The message says why, and what to do."""


class UsageError(RecordError):
    """The call itself was wrong."""
