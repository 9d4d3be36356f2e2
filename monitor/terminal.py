"""Other people's text, made safe to print."""


def printable(text: object) -> str:
    """One line that a terminal shows and does not obey."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))
