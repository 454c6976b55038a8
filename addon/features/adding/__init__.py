"""Making bodies: of meshes, of a parent with its children, and along a curve."""
