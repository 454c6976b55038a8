"""Set-up work in numpy: hulls, mesh clean-up and mass properties."""
