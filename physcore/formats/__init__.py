"""Everything that physcore reads from and writes to disk. docs/files.md states the formats."""
