"""Bake and Clear: the scene is read as a world, the result is written as keys, and the scene is restored."""
