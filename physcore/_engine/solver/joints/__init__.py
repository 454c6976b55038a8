"""One joint with six axes, each free, limited or locked, and sprung or driven."""
