"""The one error that users are meant to read."""


class NextwordError(Exception):
    """A problem with the user's input or model. The message names the cause and the remedy."""
