"""Continuous collision for bodies that were knocked off course within the step.

The narrow phase sweeps every body along its predicted path, so the solver has each first hit. A *stray* has left
that path. It is swept again from where it turned, and its hits are taken in order of time, two bodies at once.
"""
