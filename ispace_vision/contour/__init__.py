"""The `contour` finder: the paper's method, which needs no downloaded model."""
