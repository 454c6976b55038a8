"""Breaking objects into pieces, and putting them together again."""
