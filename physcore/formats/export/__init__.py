"""Recordings as glTF and as web pages."""
