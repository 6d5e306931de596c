"""The errors and the warning that users see."""


class MethylfillError(Exception):
    """A fault the user can mend. The message names the file, the place, the cause and the remedy."""


class OptionTypeError(MethylfillError, TypeError):
    """An option in Python was given a value of the wrong type."""


class MethylfillWarning(UserWarning):
    """What the command line would print as a warning."""
