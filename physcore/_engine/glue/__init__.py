"""Bonded bodies are solved as one rigid chunk. The loads on its bonds are found apart from that, and split it."""
