"""glTF with KHR_physics_rigid_bodies."""
