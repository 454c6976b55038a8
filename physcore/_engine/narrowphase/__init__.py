"""The narrow phase: turning pairs of colliders into contact manifolds.

The geometry is float64, in the frame of collider A. Criteria are in slops, or in sizes of the smaller collider.
"""
