"""Kernels that look at a finished step, and change nothing in it."""
