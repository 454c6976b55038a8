"""The solver on a GPU: its kernels as WGSL, and its schedule as dispatches."""
