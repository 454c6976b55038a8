"""What kernels are written with: records, vectors, SIMD lanes and threads; and the library that holds them."""
