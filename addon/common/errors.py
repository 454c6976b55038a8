"""What the add-on raises."""


class BakeError(Exception):
    """The scene cannot be baked or cleared as it is. The message is for the artist, and says what to do."""
