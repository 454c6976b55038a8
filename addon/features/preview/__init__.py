"""Live preview: the scene's world runs in the worker against the clock, and poses the objects without keys."""
