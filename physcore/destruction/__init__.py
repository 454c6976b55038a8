"""Breaking meshes into pieces, and gluing pieces together."""
