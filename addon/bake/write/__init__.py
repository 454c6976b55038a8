"""A simulation's result as keys and Geometry Nodes, written whole or not at all."""
