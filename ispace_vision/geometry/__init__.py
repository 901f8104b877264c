"""Cameras, their calibration, and where their rays meet."""
