"""Manifolds with a triangle mesh."""
