"""Soft bodies. They take the substeps of the island that they are in, between its rigid bodies' sweeps."""
