"""One body at a time: edits, predicted motion, tracks, sleep and glued chunks."""
