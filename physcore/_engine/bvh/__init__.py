"""Eight-way bounding volume hierarchies: building, refitting and traversal."""
