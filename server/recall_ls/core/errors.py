"""The one kind of error that is meant for the user."""


class RecallError(Exception):
    """A job cannot be done. The message names the file and the cause, and may be an `Advice`."""
