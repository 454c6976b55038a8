"""The benchmark: Physcore and its peers on the same scenes. See `python -m tools.arena --help`."""
