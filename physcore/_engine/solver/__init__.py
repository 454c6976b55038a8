"""Soft, substepped projected Gauss-Seidel on blocks of eight constraints. Float32, relative to the bodies."""
