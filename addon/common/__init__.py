"""What needs no Blender: errors, materials, wording and work in slices."""
