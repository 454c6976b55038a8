"""Ways to drive worlds: sweeps, settling and real time."""
