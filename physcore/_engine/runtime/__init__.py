"""What kernels are written with: records, vectors, SIMD lanes, compilation and threads."""
