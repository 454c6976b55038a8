"""Everything that physcore reads from and writes to disk. docs/scenes.md states the formats."""
