"""The engine: flat tables and the kernels that step them. Private, and blind to the public classes."""
