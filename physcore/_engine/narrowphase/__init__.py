"""Turning pairs of colliders into contact manifolds. The geometry is float64, in the frame of collider A."""
