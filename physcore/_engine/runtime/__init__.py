"""What kernels are written with: records, vectors, lanes, compilation and threads."""
