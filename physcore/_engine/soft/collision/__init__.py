"""Finding contacts between soft bodies and colliders."""
