"""Continuous collision detection (CCD), for bodies that were deflected within the step.

The narrow phase sweeps every body along its predicted path, so the solver has each first impact as a speculative
contact. A *CCD body* has left that path. It is swept again from its deflection, and its impacts are resolved in order
of time, two bodies at once. Times are fractions of the step.
"""
