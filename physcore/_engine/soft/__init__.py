"""XPBD soft bodies. They take the substeps of their island, between the sweeps over its rigid bodies."""
