"""The one error that means a mistake in the input rather than in the program."""


class InputError(Exception):
    """Input that cannot be used. The message names the cause and the remedy."""
