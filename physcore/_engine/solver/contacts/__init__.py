"""Contact constraints: normal, friction, rolling and restitution."""
