"""New start poses without a bake: dropping objects onto what is visible, or taking them from a frame."""
