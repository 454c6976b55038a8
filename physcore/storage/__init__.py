"""A world's rows in the engine's tables, and the journal of edits to them."""
