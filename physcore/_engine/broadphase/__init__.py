"""Finding the pairs of colliders whose padded bounds overlap."""
