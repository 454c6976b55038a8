"""USD with UsdPhysics. Its modules import pxr, which is an extra, so import them only when it is needed."""
