"""Cutting a step into passes, for the clusters of bodies that would otherwise sink into each other."""
