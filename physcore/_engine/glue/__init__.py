"""Bonded bodies are solved as one rigid chunk. A separate stress model finds the bonds' loads, and splits it."""
