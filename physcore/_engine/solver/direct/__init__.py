"""Solving a system's joints and contacts all at once, in float64, after each sweep."""
