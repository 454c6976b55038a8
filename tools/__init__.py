"""Scripts for working on Physcore. None of this is installed."""
