"""Substepped projected Gauss-Seidel with soft constraints, on SIMD blocks of eight. Float32, relative to the bodies.

Throughout, h is the substep, λ an accumulated impulse, and m = 1 / (J M⁻¹ Jᵀ) a constraint's effective mass.
"""
