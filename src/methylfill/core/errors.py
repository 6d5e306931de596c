"""The one error that users see."""


class MethylfillError(Exception):
    """A fault the user can mend. The message names the file, the place, the cause and the remedy."""
