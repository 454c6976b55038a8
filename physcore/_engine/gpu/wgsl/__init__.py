"""Translating a kernel into a compute shader, in which an invocation is one lane."""
