"""Scene files: the arguments that make a world again."""
