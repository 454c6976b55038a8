"""The constraint graph: pairs, contacts, joints, colors, islands, glued chunks and events."""
