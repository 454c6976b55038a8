"""What needs no Blender: errors, materials and work in slices."""
