"""All but the bake: Check, the live preview, Fracture, Settle, sparks and scene files."""
