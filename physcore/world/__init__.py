"""The world: stepping, recording, watching and copying it."""
