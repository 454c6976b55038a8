"""The constraint graph: pairs, contacts, joints, colors, islands and events."""
