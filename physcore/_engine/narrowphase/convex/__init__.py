"""Manifolds between two convex shapes."""
