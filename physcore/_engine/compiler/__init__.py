"""Turns the kernels into a shared library. Nothing else needs numba, and nothing imports this: it runs as a program.

Python --numba--> LLVM bitcode, one for all systems --LLVM--> an object for each build --zig--> the library
"""
