"""Errors, checks, units and other small things that every layer uses."""
