"""Casts, overlaps and closest points. These kernels read a `State` and write only to a `QueryState`."""
