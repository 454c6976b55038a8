"""Ways to drive worlds: sweeps, settling, real time, and warming up."""
