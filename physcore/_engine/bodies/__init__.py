"""One body at a time: edits, predicted motion, swept paths, tracks and sleep."""
