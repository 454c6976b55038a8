"""All that steps a world, in this process or in a worker.

The worker has no Blender and imports this package on its own, so only `process` may import from outside it.
"""
